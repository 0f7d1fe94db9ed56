#include "profile/transform.h"

#include "profile/outline.h"
#include "profile/totals.h"

static void move_weights(struct tree *tree, const struct place *places, node_id count)
{
    struct tree old = *tree;
    VEC(struct move {
        node_id to;
        uint32_t row;
    })
    moves = {0};
    for (node_id node = 1; node < count; node++) {
        uint32_t *row = &tree->nodes.items[node].row;
        if (*row && !places[node].drops_weight)
            VEC_NEXT(moves) = (struct move){places[node].node, *row};
        *row = 0;
    }
    memset(tree->self, 0, sizeof tree->self);
    memset(tree->total, 0, sizeof tree->total);
    VEC_NEXT(tree->self[AFTER]) = 0;
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        VEC_EACH(move, moves)
            if (move->row < old.self[column].count)
                tree_add(tree, move->to, column, tree_decimal(tree, old.self[column].items[move->row]));
        free(old.self[column].items);
    }
    free(moves.items);
}

void transform_rewrite(struct profile *profile, rewrite_step *step, void *context)
{
    struct tree *tree = profile->tree;
    node_id count = (node_id)tree->nodes.count;
    struct place *places = NEW_ARRAY(struct place, count);
    for (node_id node = 1; node < count; node++)
        places[node] = step(profile, node, places[tree->nodes.items[node].parent], context);
    for (node_id node = 1; node < count; node++)
        if (places[node].node == ROOT && !places[node].drops_weight && tree_has_self(tree, node))
            places[node].node = tree_child(tree, ROOT, names_intern(profile->names, SLICE(NO_STACK)));
    move_weights(tree, places, count);
    size_t kept = 0;
    VEC_EACH(run, profile->timeline) {
        struct place place = places[run->node];
        run->node = place.node;
        if (!place.drops_weight)
            profile->timeline.items[kept++] = *run;
    }
    profile->timeline.count = kept;
    free(places);
}

static struct place reverse_step(struct profile *profile, node_id node, struct place parent, void *context)
{
    struct tree *tree = profile->tree;
    struct place place = {ROOT};
    if (tree_has_self(tree, node))
        for (; node != ROOT; node = tree->nodes.items[node].parent)
            place.node = tree_child(tree, place.node, tree->nodes.items[node].name);
    return place;
}

void transform_reverse(struct profile *profile)
{
    transform_rewrite(profile, reverse_step, NULL);
}

struct pruning {
    struct totals after, before;
    double least;
    bool has_pruned;
};

static struct place prune_step(struct profile *profile, node_id node, struct place parent, void *context)
{
    struct pruning *pruning = context;
    struct node *old = &profile->tree->nodes.items[node];
    double weight = (double)totals_get(&pruning->after, node) + (double)totals_get(&pruning->before, node);
    if (weight >= pruning->least)
        return (struct place){node};
    pruning->has_pruned |= weight > 0 && old->name;
    if (parent.node != old->parent || parent.marks)
        return parent;
    if (!profile->is_chart && old->parent != ROOT)
        return (struct place){parent.node, .marks = 1};
    name_id name = old->parent == ROOT ? names_intern(profile->names, SLICE("[other]")) : NO_NAME;
    if (!profile->is_chart)
        return (struct place){tree_child(profile->tree, ROOT, name), .marks = 1};
    old->name = name; /* in a chart it must keep its place in time */
    return (struct place){node, .marks = 1};
}

bool transform_prune(struct profile *profile, double least)
{
    struct pruning pruning = {totals_of(profile->tree, AFTER), totals_of(profile->tree, BEFORE), least};
    transform_rewrite(profile, prune_step, &pruning);
    totals_free(&pruning.after);
    totals_free(&pruning.before);
    return pruning.has_pruned;
}

/* part / whole * new_whole, rounded. Digits are given up only where the product would pass 128 bits. */
static weight_t rescale(weight_t part, weight_t whole, weight_t new_whole)
{
    weight_t product;
    while (__builtin_mul_overflow(part, new_whole, &product)) {
        part >>= 1;
        whole >>= 1;
    }
    return product / whole + (product % whole > whole / 2);
}

void transform_normalize(struct profile *profile)
{
    struct tree *tree = profile->tree;
    if (!tree->total[BEFORE] || !tree->total[AFTER])
        return;
    /* Rounding the running sum, and not each weight, makes the totals equal. */
    struct outline *outline = outline_new(profile);
    weight_t sum = 0, scaled_sum = 0;
    for (struct walk walk = {.outline = outline}; walk_next(&walk);) {
        weight_t weight = tree_self(tree, walk.node, BEFORE);
        if (!weight)
            continue;
        weight_t next = rescale(sum += weight, tree->total[BEFORE], tree->total[AFTER]);
        next = MIN(MAX(next, scaled_sum), tree->total[AFTER]);
        uint32_t *row = &tree->nodes.items[walk.node].row;
        tree->self[BEFORE].items[*row] = next - scaled_sum;
        if (next == scaled_sum && !tree_self(tree, walk.node, AFTER))
            *row = 0;
        scaled_sum = next;
    }
    tree->total[BEFORE] = scaled_sum;
    outline_free(outline);
}
