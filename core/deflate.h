/* A zlib stream, made on several threads. Its bytes do not depend on how many. */
#pragma once

#include "core/buffer.h"

/* Adds the stream of all the parts, one after another. Each gets Huffman codes of its own. */
void deflate_parts(const struct slice *parts, size_t count, unsigned threads, struct buffer *out);
