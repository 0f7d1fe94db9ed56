/* Where the static picture's frames go. */
#pragma once

#include "flamegraph/graph.h"

enum { MAX_ROWS = 200 };

struct box {
    double x, width; /* in pixels */
    node_id node;
    uint16_t row;
    bool is_thin_run; /* of siblings, each too thin to draw */
};

struct layout {
    VEC(struct box) boxes; /* row by row from the root, left to right */
    unsigned rows;
    bool is_cut; /* there are wide frames past the last row */
};

/* The caller frees the boxes. */
struct layout layout_graph(const struct graph *graph);
