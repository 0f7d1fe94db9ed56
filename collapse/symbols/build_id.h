/* A build id: the hash that the linker puts in a binary, which tells one build from another. */
#pragma once

#include "core/buffer.h"

/* perf keeps the first 20 bytes. */
struct build_id {
    uint8_t bytes[20]; /* zeros after `size` */
    uint8_t size;      /* 0 if not known */
};

static inline struct build_id build_id_of(struct slice bytes)
{
    struct build_id id = {.size = (uint8_t)MIN(bytes.size, sizeof id.bytes)};
    for (size_t i = 0; i < id.size; i++)
        id.bytes[i] = (uint8_t)bytes.data[i];
    return id;
}

static inline bool build_ids_match(const struct build_id *a, const struct build_id *b)
{
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

/* Appends the id in the form that caches use for paths: `/.build-id/ab/cdef…`. */
static inline void build_id_add_path(struct buffer *path, const struct build_id *id)
{
    buffer_add_text(path, "/.build-id/");
    for (size_t i = 0; i < id->size; i++)
        buffer_printf(path, i ? "%02x" : "%02x/", id->bytes[i]);
}
