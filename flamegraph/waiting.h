/* Which frames of a picture stand mostly for time off the processor. */
#pragma once

#include "profile/outline.h"

/* Whether any stack, in any metric, ends in a wait. */
bool waiting_occurs(const struct outline *outline);

/* Returns, by node, whether more than half of its total is in stacks that end in a wait. The caller frees the array. */
bool *waiting_by_node(const struct profile *profile);
