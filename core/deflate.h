/* zlib streams in memory. They are made on several threads, and their bytes do not depend on how many. */
#pragma once

#include "core/buffer.h"

/* The bytes that have been taken from the front of a part and deflated so far. */
struct deflated_start {
    struct buffer deflated;
    size_t size; /* when inflated */
    uint32_t checksum;
    bool has_few_repeats; /* set by the caller: searching this part for repeated text would only cost time */
};

/* A stream that is made of several parts, one after another. Each part gets Huffman codes of its own. */
struct deflater {
    struct buffer *parts;          /* the caller adds to these */
    struct deflated_start *starts; /* one for each part */
    size_t count;
    unsigned threads;
};

/* The caller still owns the parts, which must outlive the deflater. */
struct deflater deflater_new(struct buffer *parts, size_t count, unsigned threads);
void deflater_free(struct deflater *deflater);

/* Takes what is ready from the front of each part and deflates it, while `produce` runs once and adds to the parts.
 * The stream is the same however often this is called. */
void deflater_run_beside(struct deflater *deflater, void (*produce)(void *context), void *context);

/* Returns how many bytes have been added to a part in all, including those that are already deflated. */
static inline size_t deflater_part_size(const struct deflater *deflater, size_t part)
{
    return deflater->starts[part].size + deflater->parts[part].size;
}

/* Deflates the rest, and adds the whole stream to `out`. */
void deflater_finish(struct deflater *deflater, struct buffer *out);

/* Inflates a whole stream into `out`. Returns false if it is damaged, cut off, or gives more than `limit` bytes. */
bool inflate_whole(struct slice deflated, size_t limit, struct buffer *out);
