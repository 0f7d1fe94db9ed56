/* The total weight of each node: its self weight and that of all its descendants. */
#pragma once

#include "profile/tree.h"

/* Totals are stored as multiples of `unit`, in as few 32-bit words as the largest needs. The weights of most profiles
 * are small multiples of one sampling period, so one word for each node is usually enough. */
struct totals {
    weight_t unit; /* a common divisor of all weights */
    size_t words_per_node;
    uint32_t *words; /* by node, the lowest word first */
};

/* Sums one column of the tree. The result borrows nothing. Free it with totals_free(). */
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
