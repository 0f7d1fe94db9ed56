/* The `at` lines of Java's thread dumps and exceptions. */
#pragma once

#include "collapse/format.h"

static inline bool java_is_frame(struct slice line)
{
    return is_blank(slice_at(line, 0)) && slice_starts(slice_trim_left(line), "at ");
}

/* `at java.lang.Thread.run(Thread.java:833)`, without its location. */
struct slice java_method(struct slice line);

line_reader java_read_frame;
