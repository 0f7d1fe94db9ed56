/* Writing JSON. */
#pragma once

#include "core/buffer.h"

/* Appends the text as a JSON string, with its quotes. Bytes that are not valid UTF-8 become U+FFFD. */
void json_add_string(struct buffer *out, struct slice text);
