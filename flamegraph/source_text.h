/* Reads the source text around a profile's hottest lines, for --source. */
#pragma once

#include "core/diag.h"
#include "core/options.h"
#include "profile/profile.h"

#include <time.h>

/* Returns when the newest of the input files was written, since the recording must have been over by then. Returns 0 if
 * any input is not a regular file. */
time_t source_text_recording_time(const string_list *inputs);

/* Fills `profile->source`, and notes which files went in and which did not. Call it once the tree has its final
 * weights, so that what the filters removed has no text. `recorded_at` is 0 if it is not known. */
void source_text_attach(struct profile *profile, time_t recorded_at, struct diag *diag);
