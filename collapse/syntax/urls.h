/* Removes the private parts of URLs from names: credentials, queries and fragments. */
#pragma once

#include "core/buffer.h"

/* Appends a field that holds one URL, without its private parts. A field with no `://`, such as a file's path, is
 * appended as it is. */
void urls_add_location(struct buffer *out, struct slice location);

/* The same for text that may have URLs among its words, such as `draw (https://example.org/a.js?v=2:10:4)`. */
void urls_add_text(struct buffer *out, struct slice text);

/* A quick test. If it is false, the text holds no URL and need not be copied. */
static inline bool urls_may_be_in(struct slice text)
{
    return slice_find_byte(text, '/') != NULL;
}
