/* The `at` lines of Java's thread dumps and exceptions. */
#pragma once

#include "collapse/formats/java/options.h"

static inline bool java_is_frame(struct slice line)
{
    return is_blank(slice_at(line, 0)) && slice_starts(slice_trim_left(line), "at ");
}

/* Returns the method in a line such as `at java.lang.Thread.run(Thread.java:833)`. The `at` may be missing. */
struct slice java_method(struct slice line);

/* Takes a prefix such as `java.base/` or `app//` from a method, and returns the module that it names, if any. The slash
 * in `Main$$Lambda/0x7f.run` is part of the name, and is left alone. */
struct slice java_take_module(struct slice *method);

/* Pushes a method, with as much of its package as the options ask for. Its module, file and line number are read from
 * `line`, which may be empty. */
void java_push_method(struct sink *sink, struct slice method, struct slice line);
