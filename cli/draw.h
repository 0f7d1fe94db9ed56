/* The flamegraph command's work, from its options to its output. */
#pragma once

#include "cli/command.h"
#include "lib/drawing.h"

/* Reads or records the input, and writes the graph. Any error is left in the command's diag. This frees what the
 * drawing holds. */
void draw(struct command *command, struct drawing *drawing, bool opens_browser);
