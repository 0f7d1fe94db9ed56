#pragma once

#include "core/buffer.h"

void base64_encode(struct buffer *out, struct slice bytes);

/* White space is skipped. False at any other byte that is not base64. */
bool base64_decode(struct buffer *out, struct slice text);
