/* The order of the lines of folded text. */
#pragma once

#include "profile/profile.h"

typedef VEC(node_id) node_list;

/* The nodes that have weight of their own, in the bytewise order of their stacks. The caller frees the items. */
node_list line_order(const struct profile *profile, unsigned threads);
