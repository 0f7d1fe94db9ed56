/* Changes to a profile's tree. They move weight between stacks, and never remove a node: one that is left with no
 * weight is simply not written. */
#pragma once

#include "profile/profile.h"

/* The root frame that takes the weight of the root frames that transform_prune() removes. */
#define OTHER_FRAME "[other]"

/* The node that an old node's weight moves to. The old node's children are placed from here, even if its own weight is
 * dropped. */
struct place {
    node_id node;
    uint32_t depth : 24; /* a step may use `depth` and `marks` to pass state to the node's children */
    uint32_t marks : 7;
    uint32_t drops_weight : 1;
};

/* Returns the place of a node, given that of its parent. It may add nodes to the tree. */
typedef struct place rewrite_step(struct profile *profile, node_id node, struct place parent, void *context);

/* Calls `step` for each node but the root, parents first, and then moves all weights and logged samples to their
 * places. Weight that lands on the root goes to `[no stack]`. */
void transform_rewrite(struct profile *profile, rewrite_step *step, void *context);

/* Like tree_child(), for a step that is placing `node`. It saves the search if that node is already the child. */
static inline node_id transform_child(struct profile *profile, node_id parent, frame_id frame, node_id node)
{
    const struct node *old = &profile->tree->nodes.items[node];
    return old->parent == parent && old->frame == frame ? node : tree_child(profile->tree, parent, frame);
}

/* Drops the frames' modules, files, lines and kinds, which merges the frames that share a name. */
void transform_forget_details(struct profile *profile);

/* Turns every stack over, so that leaves become roots. */
void transform_reverse(struct profile *profile);

/* Gives the weight of light nodes to their callers, in every metric. A node is light if its total in the shown metric,
 * with both sides added and frames of one name merged, is below `least`. Returns whether any weight moved. */
bool transform_prune(struct profile *profile, double least);

/* Scales a differential's Before to the total of its After, in each metric. */
void transform_normalize(struct profile *profile);
