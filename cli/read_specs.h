/* The options that fill a struct read_options. */
#pragma once

#include "core/options.h"

extern const struct option_spec read_option_specs[];
