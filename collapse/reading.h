/* Reading one input: finding its format, and running that format's reader. */
#pragma once

#include "collapse/format.h"

/* Finds the format, converting the source if that takes it. NULL with no error if the input is empty. */
const struct format *reading_identify(struct source **source, const struct read_options *options, struct head *head,
                                      struct diag *diag);

/* Reads it all into the collector, on several threads if that is allowed and it is large. */
bool reading_run(struct input *input, const struct format *format, const struct head *head, struct source *source,
                 struct sink *sink, bool may_use_threads);
