/* What a frame stands for: a function, a line of one, a file or a module. */
#pragma once

#include "core/buffer.h"
#include "profile/profile.h"

enum grouping { GROUP_BY_FUNCTION, GROUP_BY_LINE, GROUP_BY_FILE, GROUP_BY_MODULE };

/* Ends with NULL. */
extern const char *const grouping_names[];

/* Returns the frame that replaces this one under a grouping, and adds it to the profile if it is new. A line is spelled
 * `function:file:line`. The frame of a process or a thread is never replaced. */
frame_id grouping_frame(struct profile *profile, frame_id id, enum grouping grouping, struct buffer *scratch);

/* Whether any frame has the detail that the grouping goes by. */
bool grouping_is_possible(const struct profile *profile, enum grouping grouping);
