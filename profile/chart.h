/* Flame charts: stacks in time order, where only neighbours merge. */
#pragma once

#include "profile/profile.h"

/* Gives each thread a lane, and returns an array of lane numbers by thread_id, which the caller frees. Lanes count from
 * 1, in the order in which the threads first appear in the log. A thread that changes its name has several thread_ids,
 * which share a lane. `*lane_count` must be 0 at first. */
uint32_t *chart_number_threads(const struct profile *profile, size_t *lane_count);

/* Reorders the log so that each lane's samples lie together, in the order in which the threads first appear. */
void chart_group_threads(struct profile *profile);

/* A walk over the log of a profile that has one metric. Neighbouring samples with the same stack make one step. Start
 * it as `{profile}`, and call chart_walk_next() until it returns false, which frees the walk's memory. */
struct chart_walk {
    const struct profile *profile;
    size_t next;
    weight_t weight;
    struct tree_path path;
};

bool chart_walk_next(struct chart_walk *walk);

/* Replaces the tree with a flame chart of the shown metric, and frees the log. Siblings are then in the log's order,
 * and may share a name. Where a frame has both children and self weight, that weight becomes a "gap": a leaf whose
 * frame is NO_NAME. */
void chart_build(struct profile *profile);
