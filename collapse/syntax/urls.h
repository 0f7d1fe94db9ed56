/* Keeps what is private in a URL out of names: its credentials, query and fragment. */
#pragma once

#include "core/buffer.h"

/* Appends a field that holds one URL. Anything without `://`, such as a file's path, is appended as it is. */
void urls_add_location(struct buffer *out, struct slice location);

/* Appends text that may have URLs among its words, such as `draw (https://example.org/a.js?v=2:10:4)`. */
void urls_add_text(struct buffer *out, struct slice text);

/* A quick test, which lets a caller spare most names the copy. */
static inline bool urls_may_be_in(struct slice text)
{
    return slice_find_byte(text, '/') != NULL;
}
