#include "profile/transform.h"

#include "profile/totals.h"
#include "profile/view.h"

static void move_weights(struct tree *tree, const struct place *places, node_id count)
{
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
    tree->row_count = 0;
    for (size_t column = 0; column < tree->columns.count; column++) {
        struct column old = tree->columns.items[column];
        tree->columns.items[column] = (struct column){.limit = old.limit, .decimals = old.decimals};
        VEC_EACH(move, moves)
            if (move->row < old.self.count)
                tree_add(tree, move->to, column, (struct decimal){old.self.items[move->row], old.decimals});
        free(old.self.items);
    }
    free(moves.items);
}

/* Clears the counts of samples, but remembers what a sample weighed. The tree must still have its old weights. */
static void forget_sample_counts(struct profile *profile)
{
    for (size_t column = 0; column < profile->metrics.count * SIDE_COUNT; column++) {
        struct metric *metric = &profile->metrics.items[column / SIDE_COUNT];
        size_t side = column % SIDE_COUNT;
        if (metric->samples[side])
            metric->unfiltered_sample_weight[side] =
                (double)tree_total(profile->tree, column) / (double)metric->samples[side];
        metric->samples[side] = 0;
    }
}

/* Once some weight is dropped, only the log can tell how many samples are left. */
static void move_samples(struct profile *profile, const struct place *places, bool drops_weight)
{
    if (drops_weight)
        forget_sample_counts(profile);
    size_t kept = 0;
    VEC_EACH(sample, profile->log.samples) {
        struct place place = places[sample->node];
        if (place.drops_weight)
            continue;
        sample->node = place.node;
        if (drops_weight)
            profile->metrics.items[sample->column / SIDE_COUNT].samples[sample->column % SIDE_COUNT] += sample->count;
        profile->log.samples.items[kept++] = *sample;
    }
    profile->log.samples.count = kept;
}

void transform_rewrite(struct profile *profile, rewrite_step *step, void *context)
{
    struct tree *tree = profile->tree;
    node_id count = (node_id)tree->nodes.count;
    struct place *places = NEW_ARRAY(struct place, count);
    for (node_id node = 1; node < count; node++)
        places[node] = step(profile, node, places[tree->nodes.items[node].parent], context);
    bool drops_weight = false;
    for (node_id node = 1; node < count; node++) {
        drops_weight |= places[node].drops_weight && tree_has_self(tree, node);
        if (places[node].node == ROOT && !places[node].drops_weight && tree_has_self(tree, node))
            places[node].node = tree_child(tree, ROOT, names_intern(profile->names, SLICE(NO_STACK)));
    }
    move_samples(profile, places, drops_weight);
    move_weights(tree, places, count);
    free(places);
}

static struct place name_step(struct profile *profile, node_id node, struct place parent, void *context)
{
    name_id name = frames_get(&profile->frames, profile->tree->nodes.items[node].frame).name;
    return (struct place){transform_child(profile, parent.node, name, node)};
}

void transform_forget_details(struct profile *profile)
{
    if (!frames_have_details(&profile->frames))
        return;
    transform_rewrite(profile, name_step, NULL);
    frames_free(&profile->frames);
    frames_init(&profile->frames, profile->names);
}

static struct place reverse_step(struct profile *profile, node_id node, struct place parent, void *context)
{
    struct tree *tree = profile->tree;
    struct place place = {ROOT};
    if (tree_has_self(tree, node))
        for (; node != ROOT; node = tree->nodes.items[node].parent)
            place.node = tree_child(tree, place.node, tree->nodes.items[node].frame);
    return place;
}

void transform_reverse(struct profile *profile)
{
    transform_rewrite(profile, reverse_step, NULL);
}

/* The mark of a place whose node was too light to keep. */
enum { PRUNED = 1 };

struct pruning {
    struct view view;
    struct totals after, before; /* by node of the view */
    double least;
    bool has_pruned;
};

/* A light node gives its weight to its caller. A light root frame has no caller, so it becomes `[other]`. */
static struct place prune_step(struct profile *profile, node_id node, struct place parent, void *context)
{
    struct pruning *pruning = context;
    struct node *old = &profile->tree->nodes.items[node];
    node_id shown = view_place(&pruning->view, node);
    double weight = (double)totals_get(&pruning->after, shown) + (double)totals_get(&pruning->before, shown);
    if (weight >= pruning->least)
        return (struct place){node};
    pruning->has_pruned |= tree_has_self(profile->tree, node) && old->frame;
    if (parent.node != old->parent || parent.marks)
        return parent;
    if (!profile->is_chart && old->parent != ROOT)
        return (struct place){parent.node, .marks = PRUNED};
    name_id name = old->parent == ROOT ? names_intern(profile->names, SLICE(OTHER_FRAME)) : NO_NAME;
    if (!profile->is_chart)
        return (struct place){tree_child(profile->tree, ROOT, name), .marks = PRUNED};
    old->frame = name; /* in a chart the node must keep its place in time, so it is only renamed */
    return (struct place){node, .marks = PRUNED};
}

bool transform_prune(struct profile *profile, double least)
{
    struct view view = view_of(profile);
    struct pruning pruning = {view, totals_of(view.profile.tree, AFTER), totals_of(view.profile.tree, BEFORE), least};
    transform_rewrite(profile, prune_step, &pruning);
    view_free(&view);
    totals_free(&pruning.after);
    totals_free(&pruning.before);
    return pruning.has_pruned;
}
