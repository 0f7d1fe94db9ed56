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

/* The child of `parent` with this name. That is `node` itself, without a search, where nothing changed. */
static inline node_id transform_child(struct profile *profile, node_id parent, name_id name, node_id node)
{
    const struct node *old = &profile->tree->nodes.items[node];
    return old->parent == parent && old->name == name ? node : tree_child(profile->tree, parent, name);
}

/* Turns every stack over, so that leaves become roots. */
void transform_reverse(struct profile *profile);

/* Removes the nodes whose total, of both columns, is below `least`. Their callers take the weight. False if none is. */
bool transform_prune(struct profile *profile, double least);

/* Scales a differential's first column to the total of its second. */
void transform_normalize(struct profile *profile);
