/* Flame charts: stacks in time order, where only neighbours merge. */
#pragma once

#include "profile/profile.h"

/* Puts each thread's samples together, in the order that the threads first appear. */
void chart_group_threads(struct profile *profile);

/* Steps through the log of one metric, joining neighbours that have one stack. Start it as `{profile}`, and run it out.
 */
struct chart_walk {
    const struct profile *profile;
    size_t next;
    weight_t weight;
    VEC(node_id) path; /* root first, without ROOT */
    size_t shared;     /* frames that the stack before had too */
    VEC(node_id) scratch;
};

bool chart_walk_next(struct chart_walk *walk);

/* Replaces the tree with one whose siblings are in time order. A childless NO_NAME is its parent's own weight. */
void chart_build(struct profile *profile);
