/* The whole file: picture, packed tree and viewer, inside a page if the form is HTML.
 * docs/svg-format.md describes it. */
#pragma once

#include "core/output.h"
#include "flamegraph/graph.h"
#include "flamegraph/xml.h"

/* The parts of a graph's file that take work. They are made before anything is written, since that can fail. */
struct svg {
    const struct graph *graph;
    unsigned threads;
    struct xml xml; /* the picture has been added to its buffer */
    struct buffer packed;
    bool is_too_large;
};

/* Adds the picture to the output's text, without writing it. Fails if the graph would be too large to read back. */
bool svg_begin(struct svg *svg, const struct graph *graph, struct output *output, struct diag *diag);

/* Writes the rest of the file to the same output. */
void svg_finish(struct svg *svg, struct output *output);
void svg_free(struct svg *svg);

/* A small picture that holds only a message. */
void svg_write_message(const struct draw_options *options, const char *message, struct buffer *out);
