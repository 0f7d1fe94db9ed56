/* The lines of a text in memory or of a source, without their endings and trailing blanks. */
#pragma once

#include "collapse/io/source.h"

/* The longest line, XML tag or JSON value. */
enum { MAX_RECORD_SIZE = 64 << 20 };

/* Newlines are found many at a time. `newlines` holds `found` of them, of which `taken` have been used, and the search
 * goes on from `searched`. `last` and `next` are the starts of the line last given and of the one to come. */
struct lines {
    uint64_t number; /* of the line last given, from 1 */
    const char *last, *next, *searched, *end;
    size_t taken, found;
    struct source *source; /* NULL for a text in memory */
    size_t window_size;    /* of what was last peeked at */
    const char *newlines[256];
};

/* Starts reading a text in memory. The lines point into the text. */
void lines_of_text(struct lines *lines, struct slice text);

/* Starts reading a source. A line is valid only until the next is asked for. A line that is too long fails the
 * source. */
void lines_of_source(struct lines *lines, struct source *source);

/* Makes lines_next() return false from now on. */
void lines_stop(struct lines *lines);

/* The slow path of lines_next(): refills `newlines`. Returns false if there are no more lines. */
bool lines_find_more(struct lines *lines);

static inline bool lines_next(struct lines *lines, struct slice *line)
{
    if (lines->taken == lines->found && !lines_find_more(lines))
        return false;
    const char *newline = lines->newlines[lines->taken++];
    *line = slice_trim_right(slice_between(lines->next, newline));
    /* Joining files that were saved on Windows leaves a byte order mark at the start of a line. */
    if (__builtin_expect(*lines->next == UTF8_BYTE_ORDER_MARK[0], false))
        slice_take(line, UTF8_BYTE_ORDER_MARK);
    lines->last = lines->next;
    lines->next = newline + (newline < lines->end);
    lines->number++;
    return true;
}

/* The line last given, with its trailing blanks. Empty once the lines have ended. */
static inline struct slice lines_last(const struct lines *lines)
{
    return lines->last && lines->taken ? slice_between(lines->last, lines->newlines[lines->taken - 1]) : SLICE("");
}

/* Whether the line last given is the last of all and has no newline, so that it may have been cut off. */
static inline bool lines_ended_abruptly(const struct lines *lines)
{
    return lines->last && lines->next == lines->end && lines->end[-1] != '\n';
}
