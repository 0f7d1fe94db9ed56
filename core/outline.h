/* A finished tree seen from the top: the children of each node, in name order, without those that weigh nothing.
 * It borrows the profile, which must not change. Any number of threads may read it. */
#pragma once

#include "core/profile.h"

struct outline {
    const struct profile *profile;
    uint32_t *starts; /* by node: where its children begin */
    node_id *children;
    size_t node_count;   /* with the root */
    VEC(name_id) sorted; /* the names in use, bytewise, after NO_NAME */
    uint32_t *ranks;     /* by name: its place in `sorted`, or 0 if unused */
};

struct outline *outline_new(const struct profile *profile);
void outline_free(struct outline *outline);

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
    return outline->ranks[outline->profile->tree->nodes.items[node].name];
}

/* A depth-first walk that stops twice at each node. Start it as `struct walk walk = {outline}`, and run it out. */
struct walk {
    const struct outline *outline;
    node_id node;
    size_t depth;
    bool leaving;
    VEC(struct walk_level {
        node_id node;
        uint32_t next_child;
    })
    path;
};

static inline bool walk_next(struct walk *walk)
{
    const struct outline *outline = walk->outline;
    node_id entered = ROOT;
    if (walk->path.count) {
        struct walk_level *level = &VEC_LAST(walk->path);
        walk->leaving = level->next_child == outline->starts[level->node + 1];
        if (walk->leaving) {
            walk->node = level->node;
            walk->depth = --walk->path.count;
            return true;
        }
        entered = outline->children[level->next_child++];
    } else if (walk->leaving) {
        free(walk->path.items);
        return false;
    }
    walk->node = entered;
    walk->depth = walk->path.count;
    VEC_NEXT(walk->path) = (struct walk_level){entered, outline->starts[entered]};
    return true;
}
