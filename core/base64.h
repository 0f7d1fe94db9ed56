#pragma once

#include "core/buffer.h"

void base64_encode(struct buffer *out, struct slice bytes);

/* Appends the decoded bytes. It skips white space, and returns false at any other byte that is not base64. */
bool base64_decode(struct buffer *out, struct slice text);
