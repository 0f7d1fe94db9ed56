/* What a profile holds: its format, metrics, duration and threads. */
#pragma once

#include "core/output.h"
#include "profile/profile.h"

void info_write(const struct profile *profile, struct output *output);
