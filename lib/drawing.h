/* Writes a filtered profile in the forms of flamegraph: an SVG, an HTML page or a picture in text. */
#pragma once

#include "flamegraph/svg.h"
#include "flamegraph/terminal.h"
#include "lib/job.h"

#include <time.h>

/* Call drawing_init(), parse the options, and then call the other functions in the order in which they stand here. */
struct drawing {
    struct job *job;
    struct draw_options options;

    /* The caller may set these. */
    enum terminal_colors text_colors;
    time_t recorded_at;          /* --source marks files that changed after this; 0 if it is not known */
    struct palette_map *palette; /* for --cp */

    struct name_attributes attributes;
    struct graph *graph;
    struct svg svg;
};

void drawing_init(struct drawing *drawing, struct job *job);
void drawing_list_options(struct drawing *drawing, option_groups *groups);

/* Checks and completes the options, and reads the file of --nameattr. A picture in text is `columns` wide, unless
 * --width says otherwise. */
bool drawing_prepare(struct drawing *drawing, unsigned columns);

struct needs drawing_needs(const struct drawing *drawing);

/* Does all the work that can fail, and writes nothing yet. The profile must not be empty. It is changed, and it must
 * outlive the drawing. */
bool drawing_begin(struct drawing *drawing, struct profile *profile, struct output *output);

/* Writes the graph to the same output. */
void drawing_finish(struct drawing *drawing, struct output *output);

void drawing_free(struct drawing *drawing);
