/* Where the static picture's frames go. */
#pragma once

#include "flamegraph/graph.h"

enum { MAX_ROWS = 200 };

struct box {
    double x, width; /* in pixels */
    node_id node;
    uint16_t row;
    bool is_thin_run; /* the box stands for neighbouring siblings that are each too thin to draw */
};

typedef VEC(struct box) box_list;

/* The rows of one thread in a timed chart. */
struct lane_place {
    thread_id thread;
    unsigned row, rows;
    box_list sparse; /* the columns of pixels in which samples cover less than a quarter of the time */
};

struct layout {
    box_list boxes; /* those of one row are in order from left to right */
    unsigned rows;
    bool is_cut; /* there are wide frames past the last row */

    /* Only a timed chart has these. */
    VEC(struct lane_place) lanes;
    size_t thread_count; /* including the threads that got no lane */
    double from_ns, pixel_ns;
};

/* Places the frames of a graph or a chart. Free the result with layout_free(). */
struct layout layout_graph(const struct graph *graph);
void layout_free(struct layout *layout);

/* What layout_graph() does for a timed chart. */
struct layout layout_chart(const struct graph *graph);

static inline double layout_time_at(const struct layout *layout, double x)
{
    return layout->from_ns + (x - MARGIN) * layout->pixel_ns;
}
