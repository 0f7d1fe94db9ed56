/* A profile as folded text, sorted bytewise by stack. */
#pragma once

#include "core/output.h"
#include "profile/profile.h"

/* Writes one line for each stack that has self weight. The frames must have no details. */
void folded_write(const struct profile *profile, struct output *output);

/* Writes the stacks in the order of the sample log instead, so a stack may have many lines. */
void folded_write_timeline(const struct profile *profile, struct output *output);
