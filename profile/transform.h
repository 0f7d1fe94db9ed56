/* Changes to the shape of a profile's tree. They move weight between stacks; a node left with none is never output. */
#pragma once

#include "profile/profile.h"

/* Where a node's weight goes. Its children start from here, whether or not its own weight is kept. */
struct place {
    node_id node;
    uint32_t depth : 24; /* these two are the step's to use */
    uint32_t marks : 7;
    uint32_t drops_weight : 1;
};

/* Called for each node but the root, parents first. It may add nodes. */
typedef struct place rewrite_step(struct profile *profile, node_id node, struct place parent, void *context);

/* Weight that lands on the root counts as `[no stack]`. */
void transform_rewrite(struct profile *profile, rewrite_step *step, void *context);

/* The child of `parent` with this frame. That is `node` itself, without a search, where nothing changed. */
static inline node_id transform_child(struct profile *profile, node_id parent, frame_id frame, node_id node)
{
    const struct node *old = &profile->tree->nodes.items[node];
    return old->parent == parent && old->frame == frame ? node : tree_child(profile->tree, parent, frame);
}

/* Merges the frames that have one name. */
void transform_forget_details(struct profile *profile);

/* Turns every stack over, so that leaves become roots. */
void transform_reverse(struct profile *profile);

/* Removes the nodes whose total, as shown and of both sides, is below `least`. Their callers take the weight, in every
 * metric. False if no weight moved. */
bool transform_prune(struct profile *profile, double least);

/* Scales a differential's first side to the total of its second, in each metric. */
void transform_normalize(struct profile *profile);
