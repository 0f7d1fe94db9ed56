/* Writes pprof's profile.proto, gzipped. docs/exports.md says what goes where. */
#pragma once

#include "core/output.h"
#include "profile/profile.h"

/* Fails, before it writes anything, if a weight cannot be one of pprof's whole numbers. */
bool pprof_write(const struct profile *profile, struct output *output, struct diag *diag);
