/* What a frame stands for: a function, a line of one, a file or a module. */
#pragma once

#include "core/buffer.h"
#include "profile/profile.h"

enum grouping { GROUP_BY_FUNCTION, GROUP_BY_LINE, GROUP_BY_FILE, GROUP_BY_MODULE };

/* Ends with NULL. */
extern const char *const grouping_names[];

/* The frame that stands for this one. A line is spelled `function:file:line`. A process or thread stays as it is. */
frame_id grouping_frame(struct profile *profile, frame_id id, enum grouping grouping, struct buffer *scratch);

/* Whether any frame has the detail that the grouping goes by. */
bool grouping_is_possible(const struct profile *profile, enum grouping grouping);
