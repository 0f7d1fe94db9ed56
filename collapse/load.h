/* From paths to one profile. */
#pragma once

#include "collapse/io/source.h"
#include "collapse/read_options.h"
#include "profile/profile.h"

#include <stdatomic.h>

/* Merges the inputs. NULL on failure. `progress` counts the bytes read, and may be NULL. */
struct profile *load_profile(const char *const *paths, size_t count, const struct read_options *options,
                             atomic_ullong *progress, struct diag *diag);

/* Likewise for one input that is already open, which this frees. */
struct profile *load_source(struct source *source, const struct read_options *options, struct diag *diag);

/* Likewise for profiles that are finished already, which stay as they are. */
struct profile *load_held(const struct profile *const *held, size_t count, const struct read_options *options,
                          struct diag *diag);
