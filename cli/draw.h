/* The flamegraph command's work, from its options to its output. */
#pragma once

#include "cli/command.h"
#include "flamegraph/draw_options.h"

void draw(struct command *command, const struct draw_options *options, bool opens_browser);
