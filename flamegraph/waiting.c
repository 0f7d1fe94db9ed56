#include "flamegraph/waiting.h"

bool waiting_occurs(const struct outline *outline)
{
    VEC_EACH(frame, outline->sorted)
        if (is_wait_frame(profile_text(outline->profile, *frame)))
            return true;
    return false;
}

bool *waiting_by_node(const struct profile *profile)
{
    const struct tree *tree = profile->tree;
    double *balance = NEW_ARRAY(double, tree->nodes.count); /* waiting minus running */
    bool *waits = NEW_ARRAY(bool, tree->nodes.count);
    for (node_id node = (node_id)tree->nodes.count - 1; node != ROOT; node--) {
        double self = (double)tree_self(tree, node, AFTER);
        balance[node] += is_wait_frame(profile_node_name(profile, node)) ? self : -self;
        balance[tree->nodes.items[node].parent] += balance[node];
        waits[node] = balance[node] > 0;
    }
    waits[ROOT] = balance[ROOT] > 0;
    free(balance);
    return waits;
}
