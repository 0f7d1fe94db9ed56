/* Which frames of a picture stand mostly for time off the processor. */
#pragma once

#include "profile/outline.h"

/* Whether any stack, in any metric, ends in a wait. */
bool waiting_occurs(const struct outline *outline);

/* By node: whether more than half of its weight is in stacks that end in a wait. */
bool *waiting_by_node(const struct profile *profile);
