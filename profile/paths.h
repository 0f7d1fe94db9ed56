/* Keeps the folders of the machine that was profiled out of a profile. */
#pragma once

#include "profile/profile.h"

/* Cuts each frame's file and module to the shortest end of its path that tells it from the others. */
void paths_shorten(struct profile *profile);

/* The path that a frame's file had in the input. It is for opening the file, and must not go into an output. */
struct slice paths_full_file(const struct profile *profile, name_id file);
