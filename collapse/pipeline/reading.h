/* Reading one input, by running its format's reader. */
#pragma once

#include "collapse/pipeline/sink_route.h"

/* Reads the whole source into the input's collector. It uses several threads if it may, the input is large, and the
 * format allows it. */
bool reading_run(struct input *input, const struct head *head, struct source *source, struct sink *sink,
                 bool may_use_threads);
