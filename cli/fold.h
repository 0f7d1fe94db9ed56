/* The work of stackcollapse and difffolded, from their options to their output file. */
#pragma once

#include "cli/command.h"
#include "lib/folding.h"

void fold_inputs(struct command *command, const struct fold_options *options);
