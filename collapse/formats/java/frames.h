/* The `at` lines of Java's thread dumps and exceptions. */
#pragma once

#include "collapse/formats/java/options.h"

static inline bool java_is_frame(struct slice line)
{
    return is_blank(slice_at(line, 0)) && slice_starts(slice_trim_left(line), "at ");
}

/* The method of `at java.lang.Thread.run(Thread.java:833)`. The `at` may be missing. */
struct slice java_method(struct slice line);

/* Takes `java.base/` or `app//` from the start of a method, and gives the module, if any. `Main$$Lambda/0x7f.run` stays
 * whole. */
struct slice java_take_module(struct slice *method);

/* Pushes a method, with as much of its package as the options ask for, and with the details in its frame's line. */
void java_push_method(struct sink *sink, struct slice method, struct slice line);
