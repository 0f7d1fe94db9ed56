/* The list of events that `perf script --header` prints. */
#pragma once

#include "collapse/formats/perf/script_layout.h"

/* Makes the first event of that list the default metric, if the head has the list. */
void perf_prefer_first_named(const struct head *head, const struct script_layout *layout, struct input *input);
