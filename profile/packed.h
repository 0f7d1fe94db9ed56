/* The packed form of a profile, which an SVG carries. docs/svg-format.md specifies it. */
#pragma once

#include "profile/outline.h"

enum { PACKED_VERSION = 2 };

/* The limit on the inflated size, which is enough for about a hundred million nodes. */
enum { MAX_UNPACKED_SIZE = 256 << 20 };

/* A log is coarsened long before it has this many samples. Only a profile with about as many distinct pairs of stack
 * and thread can reach the limit. */
enum { MAX_PACKED_SAMPLES = 1 << 23 };

/* Packs and deflates the outline's profile into `out`, which must be empty. Frames and threads that have no weight are
 * left out. `fills` holds the number of a colour for each name_id. Returns false if the profile is too large or too
 * deep to be read back. */
bool packed_write(const struct outline *outline, const uint32_t *fills, unsigned threads, struct buffer *out);

/* Reads any version up to PACKED_VERSION into a new profile, which the caller frees. Its nodes are in preorder, and its
 * log is sorted by thread and then by time. Returns NULL if the data is damaged or exceeds a limit. */
struct profile *packed_read(struct slice inflated, unsigned version);

/* Helps to list the distinct names in the order in which the packed form numbers them. Frames that share a name have
 * neighbouring ranks. This returns the name for the first of them, and NO_NAME for the others. */
name_id packed_new_name(const struct outline *outline, size_t rank);
