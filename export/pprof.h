/* Writes pprof's profile.proto, gzipped. docs/usage.md says what goes where. */
#pragma once

#include "core/output.h"
#include "profile/profile.h"

/* Writes the profile. If a weight cannot be made one of pprof's whole numbers, it fails before writing anything. */
bool pprof_write(const struct profile *profile, struct output *output, struct diag *diag);
