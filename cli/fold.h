/* The work of stackcollapse and difffolded, from their options to their output. */
#pragma once

#include "cli/command.h"

/* All zeros asks for folded text. */
struct fold_options {
    unsigned top; /* the number of functions in a table of the heaviest */
    bool info;
};

void fold_inputs(struct command *command, const struct fold_options *options);
