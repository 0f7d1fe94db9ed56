/* The flamegraph command's work, from its options to its output. */
#pragma once

#include "cli/command.h"
#include "lib/drawing.h"

/* Frees what the drawing holds. */
void draw(struct command *command, struct drawing *drawing, bool opens_browser);
