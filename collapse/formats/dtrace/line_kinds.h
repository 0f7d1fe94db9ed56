/* The kinds of line that DTrace prints. */
#pragma once

#include "collapse/reader.h"

/* A value is right-aligned to column 17, and a 32-bit key to column 9. */
enum { VALUE_END = 17, USUAL_INDENT = 14, KEY_INDENT = 2 };

bool dtrace_is_integer(struct slice word);
bool dtrace_starts_with_integer(struct slice line);
bool dtrace_is_lone_number(struct slice line);
bool dtrace_is_aligned_value(struct slice line);
bool dtrace_is_bucket(struct slice line);
bool dtrace_is_histogram_heading(struct slice line);

/* Whether a line is the heading `CPU ID FUNCTION:NAME`, or the line under it that names the probe. */
bool dtrace_is_heading(struct slice line);

/* Whether a line is a heading, an address, or a frame with a backquote between its module and its function. Prose that
 * merely quotes a word with backquotes does not count. */
bool dtrace_is_telling(struct slice line);

/* Whether a line is a frame that has lost its indentation. */
bool dtrace_is_bare_frame(struct slice line);

/* Splits a line into its keys and the number at its end. Returns false unless two or more blanks come before that
 * number. */
bool dtrace_split_value(struct slice line, struct slice *keys, struct slice *value);

/* What the first records show about the whole input. `falls` counts the values that are less than the one before. */
struct dtrace_census {
    size_t records, keyed_records, symbolic_frames, falls, frame_indent;
    bool ends_in_frames, has_tabs;
};

struct dtrace_census dtrace_take_census(const struct head *head, size_t most_records);
enum match dtrace_probe(const struct head *head);
