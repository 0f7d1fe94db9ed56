/* Reading one input, by running its format's reader. */
#pragma once

#include "collapse/pipeline/sink_route.h"

/* Reads it all into the collector, on several threads if that is allowed and it is large. */
bool reading_run(struct input *input, const struct head *head, struct source *source, struct sink *sink,
                 bool may_use_threads);
