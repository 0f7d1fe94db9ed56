/* From paths to one profile. */
#pragma once

#include "collapse/read_options.h"
#include "core/profile.h"

#include <stdatomic.h>

/* Merges the inputs. NULL on failure. `progress` counts the bytes read, and may be NULL. */
struct profile *load_profile(const char *const *paths, size_t count, const struct read_options *options,
                             atomic_ullong *progress, struct diag *diag);
