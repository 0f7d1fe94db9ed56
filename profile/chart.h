/* Flame charts: stacks in time order, where only neighbours merge. */
#pragma once

#include "profile/profile.h"

/* By thread: its lane, from 1, in the order that they first appear. A thread that changes its name keeps its lane.
 * The caller frees the array. */
uint32_t *chart_number_threads(const struct profile *profile, size_t *lane_count);

/* Puts each thread's samples together, in the order that the threads first appear. */
void chart_group_threads(struct profile *profile);

/* Steps through the log of one metric, joining neighbours that have one stack. Start it as `{profile}`, and run it out.
 */
struct chart_walk {
    const struct profile *profile;
    size_t next;
    weight_t weight;
    struct tree_path path;
};

bool chart_walk_next(struct chart_walk *walk);

/* Replaces the tree with one of the shown metric, whose siblings are in the log's order. A childless NO_NAME is its
 * parent's own weight. */
void chart_build(struct profile *profile);
