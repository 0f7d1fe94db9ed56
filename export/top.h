/* A table of the heaviest functions, or of the largest changes, for terminals and logs. */
#pragma once

#include "core/output.h"
#include "profile/profile.h"

void top_write(const struct profile *profile, size_t count, struct output *output);
