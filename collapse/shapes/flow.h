/* Splits a weighted call graph into paths, in whole numbers. docs/oprofile.md explains the method. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct flow_arc {
    uint64_t weight;
    uint32_t caller, callee;
};

struct flow {
    uint64_t *selves; /* by function; their sum fits 64 bits */
    uint32_t function_count;
    struct flow_arc *arcs; /* sorted by callee; their weights are used up */
    size_t arc_count;
};

/* `path` is root first. */
typedef void flow_emitter(void *context, const uint32_t *path, size_t depth, uint64_t weight);

void flow_split(struct flow *flow, flow_emitter *emit, void *context);
