/* Changes to the shape of a profile's tree. */
#pragma once

#include "core/profile.h"

/* Where a node goes in the new tree. Its children go below `node`, whether or not its own weight is kept. */
struct place {
    node_id node;
    bool drops_weight;
};

struct rewrite {
    struct profile *profile; /* with the old tree */
    struct tree *tree;       /* the new one */
    void *context;
};

/* Called for each node but the root, parents first. */
typedef struct place rewrite_step(const struct rewrite *rewrite, node_id node, struct place parent);

/* Rebuilds the tree. Weight that lands on the root counts as `[no stack]`. */
void transform_rewrite(struct profile *profile, rewrite_step *step, void *context, struct place root);

/* Turns every stack over, so that leaves become roots. */
void transform_reverse(struct profile *profile);

/* Removes the nodes whose total, of both columns, is below `least`. Their callers take the weight. */
void transform_prune(struct profile *profile, double least);

/* Adds `_[w]` to the frames beyond a `--`, which are a waker's. */
void transform_mark_wakers(struct profile *profile);
