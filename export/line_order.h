/* The order of the lines of folded text. */
#pragma once

#include "profile/profile.h"

typedef VEC(node_id) node_list;

/* Returns the nodes that have self weight, in the bytewise order of their stacks. The caller frees the items. */
node_list line_order(const struct profile *profile, unsigned threads);
