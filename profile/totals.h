/* The weight of each node together with all below it. */
#pragma once

#include "profile/tree.h"

/* Most profiles need only the low halves. */
struct totals {
    uint64_t *low, *high;
};

struct totals totals_of(const struct tree *tree, size_t column);
void totals_free(struct totals *totals);

static inline weight_t totals_get(const struct totals *totals, node_id node)
{
    if (!totals->low)
        return 0;
    return totals->high ? (weight_t)totals->high[node] << 64 | totals->low[node] : totals->low[node];
}
