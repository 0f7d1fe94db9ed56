/* A profile as folded text, sorted bytewise by stack. */
#pragma once

#include "core/output.h"
#include "core/profile.h"

void folded_write(const struct profile *profile, struct output *output);
