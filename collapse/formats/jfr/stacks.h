/* Turns a chunk's stack traces and threads into the profile's. Each is decoded once, when an event first uses it. */
#pragma once

#include "collapse/formats/jfr/chunk.h"
#include "collapse/sink.h"

/* Set the first two members, and leave the others zero. */
struct jfr_stacks {
    struct sink *sink;
    const struct jfr_chunk *chunk;
    /* Caches by the chunk's keys; `starts` gives an index in `frames`, plus one. */
    struct map methods, threads, starts;
    VEC(frame_id) frames; /* for each stack, its depth and then its frames, root first */
    struct buffer name, class, scratch;
};

/* Replaces the sink's stack with the one that has this key. If the chunk has no such key, the stack is left empty. */
void jfr_set_stack(struct jfr_stacks *stacks, uint64_t key);

thread_id jfr_thread(struct jfr_stacks *stacks, uint64_t key);
void jfr_stacks_free(struct jfr_stacks *stacks);
