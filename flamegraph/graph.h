/* A profile made ready to draw: its outline, its totals and its colours. */
#pragma once

#include "core/map.h"
#include "flamegraph/draw_options.h"
#include "flamegraph/name_attributes.h"
#include "flamegraph/palette_map.h"
#include "profile/outline.h"
#include "profile/totals.h"
#include "profile/view.h"

struct graph {
    const struct profile *whole; /* with every metric and detail */
    struct view view;
    const struct profile *profile; /* the view's, which is what the picture shows */
    const struct draw_options *options;
    const struct name_attributes *attributes;
    struct outline *outline, *whole_outline; /* the same object if the view shares the whole profile's tree */
    struct totals totals[SIDE_COUNT];
    double full_width; /* the weight that spans the picture */
    VEC(color) fills;
    uint32_t *name_fills; /* by name_id: an index into `fills` */
    bool *wakers;         /* by node, with --colors chain only; a waker's fill is at its name's index plus 1 */
    /* By node: whether it mostly waits, and so has one of the last WAITING_SHADES fills. NULL if nothing waits. */
    bool *waits;
};

/* Applies the options that change the tree, --flamechart and --minwidth. Call it before graph_new(). */
void graph_apply_options(struct profile *profile, const struct draw_options *options, struct diag *diag);

/* Prepares a profile for drawing. The graph borrows the profile, the options and the attributes, which must outlive it.
 * Colours are taken from `map` and new ones added to it, unless it is NULL. */
struct graph *graph_new(const struct profile *profile, const struct draw_options *options,
                        const struct name_attributes *attributes, struct palette_map *map, unsigned threads);
void graph_free(struct graph *graph);

/* A differential's frames are as wide as both columns together, so that neither new nor vanished code is hidden. */
static inline double graph_weight(const struct graph *graph, node_id node)
{
    return (double)totals_get(&graph->totals[AFTER], node) + (double)totals_get(&graph->totals[BEFORE], node);
}

/* Returns a node's colour, as an index into `fills`. */
uint32_t graph_fill(const struct graph *graph, node_id node);

const char *graph_title(const struct graph *graph);

/* Adds a weight in the unit and scale that the options ask for. */
void graph_print_weight(const struct graph *graph, weight_t weight, struct buffer *out);

/* Adds what scaling_describe() does, with the totals in that same unit and scale. */
void graph_describe_scaling(const struct graph *graph, const struct metric *metric, struct buffer *out);
