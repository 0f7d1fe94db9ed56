/* Reads records that are a list of indented frames, leaf first, and then a line with a count. */
#pragma once

#include "collapse/reader.h"

static inline bool counted_is_count(struct slice line)
{
    return is_digit(slice_last(line)) && slice_all(slice_trim_left(line), is_digit) && is_blank(line.data[0]);
}

/* A format's `starts_record`: a record starts after each count. */
bool counted_starts_record(const void *plan, struct slice previous, struct slice line);

/* The parts in which formats of this shape differ. */
struct counted_stacks {
    bool (*is_frame)(struct slice line); /* is asked only about indented lines */
    line_reader *read_frame;
    /* Optional; returns whether the line is a banner. */
    bool (*read_banner)(struct sink *sink, struct slice line);

    /* Optional. It is called with each frame's line after the frame is pushed, and with each count's line after the
     * stack is emitted. Unlike `read_frame`, it is called for cached lines too, so it can keep track of the record as a
     * whole. */
    void (*follow)(void *context, struct sink *sink, struct slice line);
    void *context;
};

void counted_stacks_read(const struct counted_stacks *dialect, struct sink *sink);
