/* A profile as folded text, sorted bytewise by stack. */
#pragma once

#include "core/output.h"
#include "profile/profile.h"

void folded_write(const struct profile *profile, struct output *output);

/* In the order of the timeline instead. */
void folded_write_timeline(const struct profile *profile, struct output *output);
