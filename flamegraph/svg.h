/* The whole file: picture, packed tree and viewer, inside a page if the form is HTML.
 * docs/svg-format.md describes it. */
#pragma once

#include "flamegraph/graph.h"

/* Fails if the graph would be too large to read back. */
bool svg_write(const struct graph *graph, unsigned threads, struct buffer *out, struct diag *diag);

/* A small picture that holds only a message. */
void svg_write_message(const struct draw_options *options, const char *message, struct buffer *out);
