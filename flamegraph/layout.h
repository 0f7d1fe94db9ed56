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

typedef VEC(struct box) box_list;

/* The rows of one thread in a timed chart. */
struct lane_place {
    thread_id thread;
    unsigned row, rows;
    box_list sparse; /* the columns that its samples cover less than a quarter of */
};

struct layout {
    box_list boxes; /* those of one row are in order from left to right */
    unsigned rows;
    bool is_cut; /* there are wide frames past the last row */

    /* Only a timed chart has these. */
    VEC(struct lane_place) lanes;
    size_t thread_count; /* with those that got no lane */
    double from_ns, pixel_ns;
};

struct layout layout_graph(const struct graph *graph);
void layout_free(struct layout *layout);

static inline double layout_time_at(const struct layout *layout, double x)
{
    return layout->from_ns + (x - MARGIN) * layout->pixel_ns;
}
