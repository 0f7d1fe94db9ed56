/* Reads inputs into one profile. Each function returns a new profile that the caller owns, or NULL on failure. */
#pragma once

#include "collapse/io/source.h"
#include "collapse/read_options.h"
#include "profile/profile.h"

#include <stdatomic.h>

/* Reads and merges the files. `progress` counts the bytes read, and may be NULL. */
struct profile *load_profile(const char *const *paths, size_t count, const struct read_options *options,
                             atomic_ullong *progress, struct diag *diag);

/* Reads one input that is already open, and frees the source. */
struct profile *load_source(struct source *source, const struct read_options *options, struct diag *diag);

/* Reads and merges profiles that are already in memory, as if they were files. It does not change them. */
struct profile *load_held(const struct profile *const *held, size_t count, const struct read_options *options,
                          struct diag *diag);
