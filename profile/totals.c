#include "profile/totals.h"

static inline void add(struct totals *totals, node_id node, weight_t weight)
{
    weight += totals_get(totals, node);
    totals->low[node] = (uint64_t)weight;
    if (totals->high)
        totals->high[node] = (uint64_t)(weight >> 64);
}

struct totals totals_of(const struct tree *tree, size_t column)
{
    struct totals totals = {0};
    if (!tree_total(tree, column))
        return totals;
    totals.low = NEW_ARRAY(uint64_t, tree->nodes.count);
    if (tree_total(tree, column) > UINT64_MAX)
        totals.high = NEW_ARRAY(uint64_t, tree->nodes.count);
    for (node_id node = (node_id)tree->nodes.count - 1; node != ROOT; node--) {
        add(&totals, node, tree_self(tree, node, column));
        add(&totals, tree->nodes.items[node].parent, totals_get(&totals, node));
    }
    return totals;
}

void totals_free(struct totals *totals)
{
    free(totals->low);
    free(totals->high);
}
