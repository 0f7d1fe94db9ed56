/* Writes speedscope's JSON: one sampled profile for each thread, in the metric that is shown. */
#pragma once

#include "core/output.h"
#include "profile/profile.h"

/* Fails, before it writes anything, for a differential. */
bool speedscope_write(const struct profile *profile, struct output *output, struct diag *diag);
