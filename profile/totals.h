/* The weight of each node together with all below it. */
#pragma once

#include "profile/tree.h"

/* The weights of most profiles are small multiples of one sampling period, so a node's total takes only one word. */
struct totals {
    weight_t unit; /* it divides every weight */
    size_t words_per_node;
    uint32_t *words; /* by node, the lowest word first */
};

struct totals totals_of(const struct tree *tree, size_t column);
void totals_free(struct totals *totals);

static inline weight_t totals_in_units(const struct totals *totals, node_id node)
{
    weight_t units = 0;
    for (size_t word = totals->words_per_node; word--;)
        units = units << 32 | totals->words[node * totals->words_per_node + word];
    return units;
}

static inline weight_t totals_get(const struct totals *totals, node_id node)
{
    return totals_in_units(totals, node) * totals->unit;
}
