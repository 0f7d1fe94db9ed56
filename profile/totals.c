#include "profile/totals.h"

static inline void add(struct totals *totals, node_id node, weight_t units)
{
    uint32_t *words = totals->words + node * totals->words_per_node;
    if (totals->words_per_node == 1) {
        *words += (uint32_t)units;
        return;
    }
    units += totals_in_units(totals, node);
    for (size_t word = 0; word < totals->words_per_node; word++, units >>= 32)
        words[word] = (uint32_t)units;
}

static weight_t unit_of(const struct tree *tree, size_t column)
{
    weight_t unit = tree_total(tree, column);
    if (unit <= UINT32_MAX)
        return 1;
    VEC_EACH(self, tree->columns.items[column].self)
        if (unit != 1 && *self != unit)
            unit = weight_gcd(*self, unit);
    return unit;
}

struct totals totals_of(const struct tree *tree, size_t column)
{
    struct totals totals = {unit_of(tree, column)};
    for (weight_t rest = tree_total(tree, column) / totals.unit; rest; rest >>= 32)
        totals.words_per_node++;
    if (!totals.words_per_node)
        return totals;
    totals.words = NEW_ARRAY(uint32_t, tree->nodes.count * totals.words_per_node);
    for (node_id node = (node_id)tree->nodes.count - 1; node != ROOT; node--) {
        if (tree_has_self(tree, node))
            add(&totals, node, tree_self(tree, node, column) / totals.unit);
        add(&totals, tree->nodes.items[node].parent, totals_in_units(&totals, node));
    }
    return totals;
}

void totals_free(struct totals *totals)
{
    free(totals->words);
}
