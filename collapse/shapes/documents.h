/* Reads reports that follow one another in one input, as after `cat`. Each is read as if it were an input of its
 * own. */
#pragma once

#include "collapse/sink.h"

enum line_kind {
    LINE_READ,    /* data, or something else that the format is known to write */
    LINE_STRAY,   /* not part of the report; it must not have changed the reader's state */
    LINE_DAMAGED, /* looks like data, but cannot be used */
    LINE_OF_NEXT_DOCUMENT,
};

static inline enum line_kind line_read_if(bool is_known)
{
    return is_known ? LINE_READ : LINE_STRAY;
}

/* Passes each line that is not empty to `read_line`. If that returns LINE_OF_NEXT_DOCUMENT, `end_document` is called to
 * emit what is left and reset the reader, and then the same line is passed again. `end_document` is also called at the
 * end of the input. */
void documents_read_lines(struct sink *sink, void *reader, enum line_kind (*read_line)(void *reader, struct slice line),
                          void (*end_document)(void *reader));

/* The same for a format in which empty lines mean something: `read_empty_line` is called for each. */
void documents_read_all_lines(struct sink *sink, void *reader,
                              enum line_kind (*read_line)(void *reader, struct slice line),
                              void (*end_document)(void *reader), void (*read_empty_line)(void *reader));
