/* The work of stackcollapse and difffolded, from their options to their output. */
#pragma once

#include "cli/command.h"

/* Writes folded text, or a table of `top` functions if that is not 0. */
void collapse(struct command *command, unsigned top);
