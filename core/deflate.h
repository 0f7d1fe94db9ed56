/* zlib streams in memory. They are made on several threads, and their bytes do not depend on how many. */
#pragma once

#include "core/buffer.h"

/* Adds the stream of all the parts, one after another. Each gets Huffman codes of its own. */
void deflate_parts(const struct slice *parts, size_t count, unsigned threads, struct buffer *out);

/* False if the stream is damaged, cut off or longer than `limit` when inflated. */
bool inflate_whole(struct slice deflated, size_t limit, struct buffer *out);
