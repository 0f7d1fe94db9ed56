/* Parses a place in source code, such as `main.c:12`, as reports print it. */
#pragma once

#include "collapse/sink.h"

/* Returns a line number as a frame keeps it. One that is too large becomes 0, which means unknown. */
static inline uint32_t file_line_fit(uint64_t number)
{
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

/* Returns the line number that the text holds, or 0 if it holds none. */
static inline uint32_t file_line_number(struct slice text)
{
    uint64_t number;
    return slice_to_u64(text, &number) ? file_line_fit(number) : 0;
}

/* Sets the file and line of `details` from `FILE:LINE` or `FILE:LINE:COLUMN`. For any other text it sets nothing and
 * returns false. */
static inline bool file_line_parse(struct slice text, struct frame_details *details)
{
    struct slice number = slice_drop_while(&text, is_digit);
    if (!number.size || !slice_drop_suffix(&text, ":"))
        return false;
    struct slice file = text, earlier = slice_drop_while(&file, is_digit);
    bool has_column = earlier.size && slice_drop_suffix(&file, ":");
    details->file = has_column ? file : text;
    details->line = file_line_number(has_column ? earlier : number);
    return true;
}
