/* The whole file: picture, packed tree and viewer. docs/svg-format.md describes it. */
#pragma once

#include "core/output.h"
#include "flamegraph/graph.h"

void svg_write(const struct graph *graph, unsigned threads, struct output *output);

/* A small picture that holds only a message. */
void svg_write_message(const struct draw_options *options, const char *message, struct output *output);
