/* The part of tree.h that keeps the columns of weights. */
#include "profile/tree.h"

size_t tree_add_metric(struct tree *tree)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        VEC_NEXT(tree->columns) = (struct column){.limit = UINT64_MAX};
    return tree_metric_count(tree) - 1;
}

void tree_forget_empty_rows(struct tree *tree)
{
    for (node_id node = 1; node < tree->nodes.count; node++) {
        size_t column = 0;
        while (tree_has_self(tree, node) && column < tree->columns.count && !tree_self(tree, node, column))
            column++;
        if (column == tree->columns.count)
            tree->nodes.items[node].row = 0;
    }
}

void tree_keep_metrics(struct tree *tree, const size_t *metrics, size_t count)
{
    struct column *kept = NEW_ARRAY(struct column, count * SIDE_COUNT);
    for (size_t column = 0; column < count * SIDE_COUNT; column++) {
        struct column *old = &tree->columns.items[column_of(metrics[column / SIDE_COUNT], column % SIDE_COUNT)];
        kept[column] = *old;
        *old = (struct column){0};
    }
    bool drops_weight = false;
    VEC_EACH(column, tree->columns) {
        drops_weight |= column->total > 0;
        free(column->self.items);
    }
    free(tree->columns.items);
    tree->columns.items = kept;
    tree->columns.count = tree->columns.capacity = count * SIDE_COUNT;
    if (drops_weight)
        tree_forget_empty_rows(tree);
}

/* The largest total that a column may have: UINT64_MAX whole units, or as much as fits with these decimals. */
static weight_t limit_for(unsigned decimals)
{
    weight_t limit;
    return __builtin_mul_overflow(weight_power_of_ten(decimals), UINT64_MAX, &limit) ? ~(weight_t)0 - 1 : limit;
}

bool tree_raise_decimals(struct tree *tree, size_t metric, unsigned decimals)
{
    struct column *sides = &tree->columns.items[column_of(metric, AFTER)];
    if (decimals <= sides->decimals)
        return true;
    weight_t factor = weight_power_of_ten(decimals - sides->decimals), unused;
    if (decimals > MAX_DECIMALS ||
        __builtin_mul_overflow(MAX(sides[AFTER].total, sides[BEFORE].total), factor, &unused))
        return false;
    for (struct column *column = sides; column < sides + SIDE_COUNT; column++) {
        VEC_EACH(self, column->self)
            *self *= factor;
        column->total *= factor;
        column->limit = limit_for(decimals);
        column->decimals = decimals;
    }
    return true;
}

bool tree_refine_unit(struct tree *tree, size_t metric, unsigned decimals)
{
    bool fits = tree_raise_decimals(tree, metric, decimals);
    for (size_t side = 0; fits && side < SIDE_COUNT; side++) {
        struct column *column = &tree->columns.items[column_of(metric, side)];
        column->decimals -= decimals;
        column->limit = limit_for(column->decimals);
        fits = column->total <= column->limit;
    }
    return fits;
}

bool tree_add(struct tree *tree, node_id node, size_t column_number, struct decimal weight)
{
    struct column *column = &tree->columns.items[column_number];
    weight_t amount = weight.digits, total;
    if (!amount)
        return true;
    if (weight.decimals > column->decimals && !tree_raise_decimals(tree, column_number / SIDE_COUNT, weight.decimals))
        return false;
    if (weight.decimals < column->decimals &&
        __builtin_mul_overflow(amount, weight_power_of_ten(column->decimals - weight.decimals), &amount))
        return false;
    if (__builtin_add_overflow(column->total, amount, &total) || total > column->limit)
        return false;
    column->total = total;
    uint32_t *row = &tree->nodes.items[node].row;
    if (!*row)
        *row = ++tree->row_count;
    if (*row == column->self.count)
        VEC_NEXT(column->self) = 0;
    else if (*row > column->self.count)
        VEC_EXTEND(column->self, (size_t)*row + 1);
    column->self.items[*row] += amount;
    return true;
}
