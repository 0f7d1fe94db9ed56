#include "core/transform.h"

#include "core/totals.h"

static node_id off_root(struct profile *profile, struct tree *tree, node_id node)
{
    return node == ROOT ? tree_child(tree, ROOT, names_intern(profile->names, SLICE(NO_STACK))) : node;
}

void transform_rewrite(struct profile *profile, rewrite_step *step, void *context, struct place root)
{
    const struct tree *old = profile->tree;
    struct rewrite rewrite = {profile, tree_new(), context};
    struct place *places = NEW_ARRAY(struct place, old->nodes.count);
    places[ROOT] = root;
    for (node_id node = 1; node < old->nodes.count; node++) {
        struct place place = places[node] = step(&rewrite, node, places[old->nodes.items[node].parent]);
        if (tree_has_self(old, node) && !place.drops_weight)
            tree_add_self_of(rewrite.tree, off_root(profile, rewrite.tree, place.node), old, node);
    }
    free(places);
    profile_set_tree(profile, rewrite.tree);
}

static struct place reverse_step(const struct rewrite *rewrite, node_id node, struct place parent)
{
    const struct tree *old = rewrite->profile->tree;
    struct place place = {ROOT};
    if (tree_has_self(old, node))
        for (; node != ROOT; node = old->nodes.items[node].parent)
            place.node = tree_child(rewrite->tree, place.node, old->nodes.items[node].name);
    return place;
}

void transform_reverse(struct profile *profile)
{
    transform_rewrite(profile, reverse_step, NULL, (struct place){ROOT});
}

struct pruning {
    struct totals after, before;
    double least;
};

static struct place prune_step(const struct rewrite *rewrite, node_id node, struct place parent)
{
    const struct pruning *pruning = rewrite->context;
    const struct node *old = &rewrite->profile->tree->nodes.items[node];
    if ((double)totals_get(&pruning->after, node) + (double)totals_get(&pruning->before, node) >= pruning->least)
        return (struct place){tree_child(rewrite->tree, parent.node, old->name)};
    if (old->parent != ROOT)
        return parent;
    return (struct place){tree_child(rewrite->tree, ROOT, names_intern(rewrite->profile->names, SLICE("[other]")))};
}

void transform_prune(struct profile *profile, double least)
{
    struct pruning pruning = {totals_of(profile->tree, AFTER), totals_of(profile->tree, BEFORE), least};
    transform_rewrite(profile, prune_step, &pruning, (struct place){ROOT});
    totals_free(&pruning.after);
    totals_free(&pruning.before);
}

struct wakers {
    bool *is_beyond; /* by node */
    struct buffer name;
};

static struct place waker_step(const struct rewrite *rewrite, node_id node, struct place parent)
{
    struct wakers *wakers = rewrite->context;
    struct node old = rewrite->profile->tree->nodes.items[node];
    struct slice text = profile_text(rewrite->profile, old.name);
    wakers->is_beyond[node] = wakers->is_beyond[old.parent] || slice_is(text, "--");
    if (wakers->is_beyond[node] && !slice_is(text, "--") && !slice_is(text, "-") && !slice_ends(text, "_[w]")) {
        buffer_set(&wakers->name, text);
        buffer_add_text(&wakers->name, "_[w]");
        old.name = names_intern(rewrite->profile->names, buffer_slice(&wakers->name));
    }
    return (struct place){tree_child(rewrite->tree, parent.node, old.name)};
}

void transform_mark_wakers(struct profile *profile)
{
    struct wakers wakers = {.is_beyond = NEW_ARRAY(bool, profile->tree->nodes.count)};
    transform_rewrite(profile, waker_step, &wakers, (struct place){ROOT});
    free(wakers.is_beyond);
    buffer_free(&wakers.name);
}
