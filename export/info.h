/* What a profile holds: its format, metrics, duration and threads. */
#pragma once

#include "core/output.h"
#include "profile/profile.h"

/* Adds the text that --info prints to the output. */
void info_write(const struct profile *profile, struct output *output);
