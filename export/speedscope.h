/* Writes speedscope's JSON: one sampled profile for each thread, in the metric that is shown. */
#pragma once

#include "core/output.h"
#include "profile/profile.h"

/* Writes the profile. For a differential, it fails before writing anything. */
bool speedscope_write(const struct profile *profile, struct output *output, struct diag *diag);
