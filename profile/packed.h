/* The packed form of a profile, which an SVG carries. docs/svg-format.md specifies it. */
#pragma once

#include "profile/outline.h"

enum { PACKED_VERSION = 2 };

/* That is some hundred million nodes. */
enum { MAX_UNPACKED_SIZE = 256 << 20 };

/* A log is coarsened long before this, so only one with as many distinct stacks and threads comes near it. */
enum { MAX_PACKED_SAMPLES = 1 << 23 };

/* Puts the outline's profile, deflated, in `out`, which is empty. Only what has weight is written: no other frame or
 * thread. `fills` holds a number for each name_id. False if the profile is too large or too deep to be read back. */
bool packed_write(const struct outline *outline, const uint32_t *fills, unsigned threads, struct buffer *out);

/* Reads any version up to PACKED_VERSION. The profile's nodes are in preorder, and its log is by thread, in time order.
 * NULL if the data is damaged or past a limit. */
struct profile *packed_read(struct slice inflated, unsigned version);

/* The names are numbered in the order of the outline, where the frames of one name are neighbours. This gives the name
 * of the frame with this rank if it is the first to have that name, or else NO_NAME. */
name_id packed_new_name(const struct outline *outline, size_t rank);
