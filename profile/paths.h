/* Keeps the folders of the machine that was profiled out of a profile. */
#pragma once

#include "profile/profile.h"

/* Shortens each frame's file and module to the shortest end of its path that no other path has. For example,
 * `/src/a/x.c`, `/src/b/x.c` and `/src/b/y.c` become `a/x.c`, `b/x.c` and `y.c`. */
void paths_shorten(struct profile *profile);

/* Returns the path that a frame's file had in the input. Use it only to open the file, and never in an output. */
struct slice paths_full_file(const struct profile *profile, name_id file);
