/* The part of transform.h that scales a differential, for --normalize. */
#include "profile/outline.h"
#include "profile/transform.h"

/* Returns part / whole * new_whole, rounded. Precision is lost only where the product would exceed 128 bits. */
static weight_t rescale(weight_t part, weight_t whole, weight_t new_whole)
{
    weight_t product;
    while (__builtin_mul_overflow(part, new_whole, &product)) {
        part >>= 1;
        whole >>= 1;
    }
    return product / whole + (product % whole > whole / 2);
}

static void keep_real_totals(struct profile *profile, size_t index)
{
    struct metric *metric = &profile->metrics.items[index];
    double earlier_scale = metric_scale(metric);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        size_t column = column_of(index, side);
        weight_t total = tree_total(profile->tree, column);
        if (side == BEFORE && earlier_scale != 1) /* a graph that was read back may be scaled already */
            total = (weight_t)MAX(1, (double)total / earlier_scale + 0.5);
        metric->real_totals[side] = tree_decimal_in(profile->tree, column, total);
    }
}

/* Scales Before's weights. It rounds their running sum and not each weight, so the two totals come out equal. */
static void normalize_metric(const struct outline *outline, struct profile *profile, size_t metric)
{
    struct tree *tree = profile->tree;
    struct column *before = &tree->columns.items[column_of(metric, BEFORE)];
    weight_t goal = tree_total(tree, column_of(metric, AFTER)), sum = 0, scaled_sum = 0;
    if (!before->total || !goal || before->total == goal)
        return;
    keep_real_totals(profile, metric);
    for (struct walk walk = {.outline = outline}; walk_next(&walk);) {
        weight_t weight = tree_self(tree, walk.node, column_of(metric, BEFORE));
        if (!weight)
            continue;
        weight_t next = rescale(sum += weight, before->total, goal);
        next = MIN(MAX(next, scaled_sum), goal);
        before->self.items[tree->nodes.items[walk.node].row] = next - scaled_sum;
        scaled_sum = next;
    }
    before->total = scaled_sum;
}

void transform_normalize(struct profile *profile)
{
    struct outline *outline = outline_new(profile);
    for (size_t metric = 0; metric < profile->metrics.count; metric++)
        normalize_metric(outline, profile, metric);
    outline_free(outline);
    tree_forget_empty_rows(profile->tree);
}
