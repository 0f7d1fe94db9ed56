/* zlib streams in memory. They are made on several threads, and their bytes do not depend on how many. */
#pragma once

#include "core/buffer.h"

/* The start of a part, which is deflated already. */
struct deflated_start {
    struct buffer deflated;
    size_t size; /* when inflated */
    uint32_t checksum;
    bool has_few_repeats; /* set by the caller: searching this part for repeated text would only cost time */
};

/* A stream that is made of several parts, one after another. Each part gets Huffman codes of its own. */
struct deflater {
    struct buffer *parts;          /* the caller adds to these */
    struct deflated_start *starts; /* by part: what has been taken from it */
    size_t count;
    unsigned threads;
};

/* Borrows the parts. */
struct deflater deflater_new(struct buffer *parts, size_t count, unsigned threads);
void deflater_free(struct deflater *deflater);

/* Takes what is ready from the front of each part and deflates it, while `produce` runs once and adds to the parts.
 * The stream is the same however often this is called. */
void deflater_run_beside(struct deflater *deflater, void (*produce)(void *context), void *context);

/* With what has been taken from it. */
static inline size_t deflater_part_size(const struct deflater *deflater, size_t part)
{
    return deflater->starts[part].size + deflater->parts[part].size;
}

/* Deflates the rest, and adds the whole stream to `out`. */
void deflater_finish(struct deflater *deflater, struct buffer *out);

/* False if the stream is damaged, cut off or longer than `limit` when inflated. */
bool inflate_whole(struct slice deflated, size_t limit, struct buffer *out);
