/* The whole file: picture, packed tree and viewer, inside a page if the form is HTML.
 * docs/svg-format.md describes it. */
#pragma once

#include "core/output.h"
#include "flamegraph/graph.h"
#include "flamegraph/xml.h"

/* A graph's file is written in two steps, so that nothing is written if the first fails: svg_begin() and then
 * svg_finish(). Call svg_free() in either case. */
struct svg {
    const struct graph *graph;
    unsigned threads;
    struct xml xml; /* the picture has been added to its buffer */
    struct buffer packed;
    bool is_too_large;
};

/* Draws the picture into the output's buffer and packs the profile, but writes nothing yet. Fails if the graph would be
 * too large to read back. */
bool svg_begin(struct svg *svg, const struct graph *graph, struct output *output, struct diag *diag);

/* Writes the rest of the file to the same output. */
void svg_finish(struct svg *svg, struct output *output);
void svg_free(struct svg *svg);

/* Appends a whole small file that shows only a message. */
void svg_write_message(const struct draw_options *options, const char *message, struct buffer *out);
