/* Writing JSON. */
#pragma once

#include "core/buffer.h"

/* In quotes. Bytes that are no UTF-8 become U+FFFD. */
void json_add_string(struct buffer *out, struct slice text);
