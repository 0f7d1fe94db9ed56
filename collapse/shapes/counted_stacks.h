/* Blocks of indented frames, leaf first, each closed by a line with its count. */
#pragma once

#include "collapse/reader.h"

static inline bool counted_is_count(struct slice line)
{
    return is_digit(slice_last(line)) && slice_all(slice_trim_left(line), is_digit) && is_blank(line.data[0]);
}

bool counted_starts_record(const void *plan, struct slice previous, struct slice line);

struct counted_stacks {
    bool (*is_frame)(struct slice line); /* given an indented line */
    line_reader *read_frame;
    bool (*read_banner)(struct sink *sink, struct slice line); /* false if the line is none; may be NULL */

    /* Optional, for what a line says of its record as a whole. It sees each frame's line once that is pushed, cached or
     * not, and each count's line once that is emitted. */
    void (*follow)(void *context, struct sink *sink, struct slice line);
    void *context;
};

void counted_stacks_read(const struct counted_stacks *dialect, struct sink *sink);
