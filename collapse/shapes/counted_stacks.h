/* Blocks of indented frames, leaf first, each closed by a line with its count. */
#pragma once

#include "collapse/format.h"

static inline bool counted_is_count(struct slice line)
{
    return is_digit(slice_last(line)) && slice_all(slice_trim_left(line), is_digit) && is_blank(line.data[0]);
}

bool counted_starts_record(const void *layout, struct slice previous, struct slice line);

/* A line that is not indented is unreadable, unless `is_banner` knows it. */
void counted_stacks_read(struct sink *sink, line_reader *read_frame, bool (*is_banner)(struct slice line));
