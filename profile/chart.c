#include "profile/chart.h"

void chart_group_threads(struct profile *profile)
{
    VEC(size_t) starts = {0};
    VEC_EACH(run, profile->timeline) {
        VEC_EXTEND(starts, (size_t)run->thread + 2);
        starts.items[run->thread + 1]++;
    }
    if (starts.count > 2) {
        for (size_t i = 1; i < starts.count; i++)
            starts.items[i] += starts.items[i - 1];
        struct run *grouped = NEW_ARRAY(struct run, profile->timeline.count);
        VEC_EACH(run, profile->timeline)
            grouped[starts.items[run->thread]++] = *run;
        free(profile->timeline.items);
        profile->timeline.items = grouped;
        profile->timeline.capacity = profile->timeline.count;
    }
    free(starts.items);
}

bool chart_walk_next(struct chart_walk *walk)
{
    const struct profile *profile = walk->profile;
    const struct run *runs = profile->timeline.items;
    if (walk->next == profile->timeline.count) {
        free(walk->path.items);
        free(walk->scratch.items);
        return false;
    }
    node_id node = runs[walk->next].node;
    for (walk->weight = 0; walk->next < profile->timeline.count && runs[walk->next].node == node; walk->next++)
        walk->weight +=
            runs[walk->next].digits * weight_power_of_ten(profile->tree->decimals - runs[walk->next].decimals);

    /* Numbers fall towards the root, so the two stacks meet at the first node that they have in common. */
    for (walk->scratch.count = 0; node != (walk->path.count ? VEC_LAST(walk->path) : ROOT);) {
        if (walk->path.count && VEC_LAST(walk->path) > node) {
            walk->path.count--;
        } else {
            VEC_NEXT(walk->scratch) = node;
            node = profile->tree->nodes.items[node].parent;
        }
    }
    walk->shared = walk->path.count;
    while (walk->scratch.count)
        VEC_NEXT(walk->path) = walk->scratch.items[--walk->scratch.count];
    return true;
}

void chart_build(struct profile *profile)
{
    struct tree *chart = tree_new();
    VEC(node_id) open = {0};
    VEC_NEXT(open) = ROOT;
    /* A run's weight waits for the next stack, which shows whether its frame gets children. */
    struct decimal waiting = {0};
    for (struct chart_walk walk = {profile};;) {
        bool has_next = chart_walk_next(&walk);
        node_id last = VEC_LAST(open);
        bool is_parent = last + 1 < chart->nodes.count || (has_next && walk.shared + 1 == open.count);
        if (waiting.digits)
            tree_add(chart, is_parent ? tree_append(chart, last, NO_NAME) : last, AFTER, waiting);
        if (!has_next)
            break;
        for (open.count = walk.shared + 1; open.count <= walk.path.count;) {
            node_id node =
                tree_append(chart, VEC_LAST(open), profile->tree->nodes.items[walk.path.items[open.count - 1]].name);
            VEC_NEXT(open) = node;
        }
        waiting = tree_decimal(profile->tree, walk.weight);
    }
    free(open.items);
    tree_free(profile->tree);
    profile->tree = chart;
    profile->timeline.count = 0;
    profile->is_chart = true;
}
