/* A graph drawn in text. It has the SVG's layout, with a column for each pixel between the margins. */
#pragma once

#include "flamegraph/graph.h"
#include "flamegraph/terminal.h"

void text_picture_write(const struct graph *graph, enum terminal_colors colors, struct buffer *out);
