/* Reports that follow one another in an input, as `cat` joins them. Each is read as if it were an input of its own. */
#pragma once

#include "collapse/sink.h"

enum line_kind {
    LINE_READ,    /* data, or something else that the format is known to write */
    LINE_STRAY,   /* no part of the report; the reader's state must be as it was */
    LINE_DAMAGED, /* looks like data, but cannot be used */
    LINE_OF_NEXT_DOCUMENT,
};

static inline enum line_kind line_read_if(bool is_known)
{
    return is_known ? LINE_READ : LINE_STRAY;
}

/* Gives each non-empty line to `read_line`. After LINE_OF_NEXT_DOCUMENT, `end_document` emits what is left and resets
 * the reader, which then gets that line again. `end_document` also runs at the end of the input. */
void documents_read_lines(struct sink *sink, void *reader, enum line_kind (*read_line)(void *reader, struct slice line),
                          void (*end_document)(void *reader));

/* The list ends with NULL. */
bool line_starts_with_any(struct slice line, const char *const *prefixes);
