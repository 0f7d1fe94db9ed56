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

/* The JVM calls a thread RUNNABLE while it waits in native code. This gives WAITING, NETWORK or BACKGROUND then. */
struct slice java_true_state(const struct java_thread *thread);
