/* What a thread in a Java thread dump is really doing. */
#pragma once

#include "core/slice.h"

struct java_thread {
    struct slice name;
    struct slice state;        /* as the dump gives it; may be empty */
    struct slice innermost[2]; /* methods, leaf first */
};

/* The state that a thread's header gives after the name, as Thread.State spells it. Empty if there is none. */
struct slice java_state_in_header(struct slice details);

/* Returns the thread's state. The JVM calls a thread RUNNABLE even while it waits in native code. For such a thread
 * this returns WAITING, TIMED_WAITING, NETWORK or BACKGROUND instead. */
struct slice java_true_state(const struct java_thread *thread);
