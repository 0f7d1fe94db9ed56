/* Splits a weighted call graph into stacks, with whole numbers for weights.
 *
 * First, cycles are removed. Then the functions are visited, callees before callers. Each holds partial stacks: one for
 * its own weight, and those that its callees handed to it. It shares them among its callers, by the weights of their
 * arcs. Whatever no arc claims is a finished stack, with that function as its root. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct flow_arc {
    uint64_t weight;
    uint32_t caller, callee;
};

struct flow {
    uint64_t *selves; /* each function's own weight; the sum must fit 64 bits */
    uint32_t function_count;
    struct flow_arc *arcs; /* sorted by callee; flow_split() changes their weights */
    size_t arc_count;
};

/* Receives one stack, as the numbers of its functions, root first. */
typedef void flow_emitter(void *context, const uint32_t *path, size_t depth, uint64_t weight);

void flow_split(struct flow *flow, flow_emitter *emit, void *context);
