/* Keeps the folders of the machine that was profiled out of a profile. */
#pragma once

#include "profile/profile.h"

/* Cuts each frame's file and module to the shortest end of its path that tells it from the others. */
void paths_shorten(struct profile *profile);
