/* An index of a finished tree, for walking it from the root. It lists the children of each node in name order, or in
 * time order for a chart, and leaves out those that weigh nothing. It borrows the profile, which must not change. Any
 * number of threads may read it. */
#pragma once

#include "profile/profile.h"

struct outline {
    const struct profile *profile;
    unsigned threads; /* how many threads may be used to build it */
    uint32_t *starts; /* by node: where its children begin in `children` */
    node_id *children;
    size_t node_count;    /* how many nodes are listed, counting the root */
    VEC(frame_id) sorted; /* NO_NAME, and then the frames in use, sorted bytewise by name */
    uint32_t *ranks;      /* by frame: its rank, which is its place in `sorted`; 0 if it is unused */
};

struct outline *outline_new_on_threads(const struct profile *profile, unsigned threads);
void outline_free(struct outline *outline);

static inline struct outline *outline_new(const struct profile *profile)
{
    return outline_new_on_threads(profile, 1);
}

static inline size_t outline_child_count(const struct outline *outline, node_id node)
{
    return outline->starts[node + 1] - outline->starts[node];
}

static inline const node_id *outline_children(const struct outline *outline, node_id node)
{
    return outline->children + outline->starts[node];
}

static inline uint32_t outline_rank(const struct outline *outline, node_id node)
{
    return outline->ranks[outline->profile->tree->nodes.items[node].frame];
}

/* Call this in each turn of a loop over `sorted`. The names lie all over memory, so it prefetches those that the loop
 * will soon read. */
__attribute__((always_inline)) static inline void outline_prefetch_names(const struct outline *outline, size_t rank)
{
    enum { TEXT_AHEAD = 8, SLICE_AHEAD = 16 };
    if (rank + SLICE_AHEAD >= outline->sorted.count)
        return;
    const struct slice *texts = outline->profile->names->texts;
    struct slice text = texts[outline->sorted.items[rank + TEXT_AHEAD]];
    __builtin_prefetch(&texts[outline->sorted.items[rank + SLICE_AHEAD]]);
    __builtin_prefetch(text.data);
    __builtin_prefetch(slice_end(text));
}

/* A walk over the nodes, each before its children. Start it as `struct walk walk = {outline}`, and call walk_next()
 * until it returns false, which frees the walk's memory. */
struct walk {
    const struct outline *outline;
    node_id node;
    size_t depth;
    bool has_started;
    VEC(struct walk_fork { uint32_t next_child, end, depth; }) forks; /* ancestors with children still to visit */
};

static inline bool walk_next(struct walk *walk)
{
    const struct outline *outline = walk->outline;
    if (!walk->has_started)
        return walk->has_started = true;
    uint32_t first = outline->starts[walk->node], end = outline->starts[walk->node + 1];
    if (first < end) {
        walk->node = outline->children[first];
        walk->depth++;
        if (first + 1 < end)
            VEC_NEXT(walk->forks) = (struct walk_fork){first + 1, end, (uint32_t)walk->depth};
        return true;
    }
    if (!walk->forks.count) {
        free(walk->forks.items);
        return false;
    }
    struct walk_fork *fork = &VEC_LAST(walk->forks);
    walk->node = outline->children[fork->next_child++];
    walk->depth = fork->depth;
    walk->forks.count -= fork->next_child == fork->end;
    return true;
}
