/* The options that fill a struct read_options. */
#pragma once

#include "core/options.h"

/* How a profiler's output is read and its frames are named. */
extern const struct option_spec read_option_specs[];

/* Which of the samples are kept. These can also be applied to a profile that has been read already. */
extern const struct option_spec selection_option_specs[];

/* How a command's several inputs relate to each other. */
extern const struct option_spec input_option_specs[];
