/* The part of layout.h that lays out a chart over real time. Each column of pixels shows the stack that dominates its
 * time. */
#include "flamegraph/layout.h"

#include "profile/chart_times.h"

/* A thread is drawn only if it weighs at least this share of the busiest. */
#define LEAST_LANE_SHARE 0.1
enum { MOST_LANES = 4 };

/* A frame continues, drawn pale, across up to this many idle columns. Otherwise a thread that is often preempted would
 * have no frame wide enough for a label. */
enum { BRIDGED_COLUMNS = 3 };

/* The time that one node has within the current column of pixels. */
struct share {
    double total_ns, children_ns;
    node_id heaviest_child;
    bool is_listed;
};

struct column_tally {
    const struct node *nodes;
    struct share *shares; /* by node */
    VEC(node_id) listed;  /* each after its parent */
    VEC(node_id) scratch;
};

static void tally_add(struct column_tally *tally, node_id node, double length_ns)
{
    tally->shares[node].total_ns += length_ns;
    for (; node != ROOT && !tally->shares[node].is_listed; node = tally->nodes[node].parent) {
        tally->shares[node].is_listed = true;
        VEC_NEXT(tally->scratch) = node;
    }
    while (tally->scratch.count)
        VEC_NEXT(tally->listed) = tally->scratch.items[--tally->scratch.count];
}

static void tally_sum(struct column_tally *tally)
{
    for (size_t i = tally->listed.count; i--;) {
        node_id node = tally->listed.items[i];
        double total = tally->shares[node].total_ns;
        struct share *parent = &tally->shares[tally->nodes[node].parent];
        parent->total_ns += total;
        parent->children_ns += total;
        if (!parent->heaviest_child || total >= tally->shares[parent->heaviest_child].total_ns)
            parent->heaviest_child = node;
    }
}

/* Returns the child with the most time in this column, or ROOT if most of the node's time is its own. */
static node_id dominant_child(const struct column_tally *tally, node_id node)
{
    const struct share *share = &tally->shares[node];
    return 2 * share->children_ns >= share->total_ns ? share->heaviest_child : ROOT;
}

static void tally_clear(struct column_tally *tally)
{
    VEC_EACH(node, tally->listed)
        tally->shares[*node] = (struct share){0};
    tally->shares[ROOT] = (struct share){0};
    tally->listed.count = 0;
}

/* Widens the row's last box to cover `box`, if it has the same node and ends at `joint`. Otherwise adds `box`, which
 * becomes the last. `*last` is an index into `boxes` plus 1, or 0 for none. */
static void extend_or_add(box_list *boxes, size_t *last, struct box box, double joint)
{
    struct box *open = *last ? &boxes->items[*last - 1] : NULL;
    if (open && open->node == box.node && open->x + open->width == joint) {
        open->width = box.x + box.width - open->x;
        return;
    }
    VEC_NEXT(*boxes) = box;
    *last = boxes->count;
}

/* A lane takes one row for its thread's name, and then those of its frames. */
static void place_lane(struct layout *layout, const struct graph *graph, const struct lane *lane,
                       struct column_tally *tally)
{
    struct lane_place place = {lane->thread, layout->rows, 1};
    size_t last_boxes[MAX_ROWS] = {0}, last_sparse = 0, next = 0;
    const struct stretch *stretches = lane->stretches.items;
    for (unsigned x = MARGIN, busy_end = 0; x < graph->options->width - MARGIN; x++) {
        double from = layout_time_at(layout, x), to = layout_time_at(layout, x + 1);
        while (next < lane->stretches.count && stretches[next].to_ns <= from)
            next++;
        for (size_t i = next; i < lane->stretches.count && stretches[i].from_ns < to; i++)
            tally_add(tally, view_place(&graph->view, stretches[i].node),
                      MIN(to, stretches[i].to_ns) - MAX(from, stretches[i].from_ns));
        tally_sum(tally);
        unsigned depth = 1;
        node_id node = dominant_child(tally, ROOT);
        bool is_mostly_idle = 4 * tally->shares[ROOT].total_ns < to - from;
        if (is_mostly_idle)
            extend_or_add(&place.sparse, &last_sparse, (struct box){x, 1}, x);
        unsigned joint = x - busy_end <= BRIDGED_COLUMNS ? busy_end : x;
        if (node != ROOT)
            busy_end = x + 1;
        for (; node != ROOT && depth < MAX_ROWS; node = dominant_child(tally, node), depth++)
            extend_or_add(&layout->boxes, &last_boxes[depth], (struct box){x, 1, node, (uint16_t)(place.row + depth)},
                          joint);
        layout->is_cut |= node != ROOT;
        place.rows = MAX(place.rows, depth);
        tally_clear(tally);
    }
    layout->rows += place.rows;
    VEC_NEXT(layout->lanes) = place;
}

struct layout layout_chart(const struct graph *graph)
{
    struct lanes lanes = lanes_of(graph->whole);
    const struct tree *tree = graph->profile->tree;
    struct column_tally tally = {tree->nodes.items, NEW_ARRAY(struct share, tree->nodes.count)};
    struct layout layout = {.thread_count = lanes.all.count,
                            .from_ns = lanes.from_ns,
                            .pixel_ns = MAX(lanes.to_ns - lanes.from_ns, 1) / (graph->options->width - 2 * MARGIN)};
    size_t count = MIN(lanes.all.count, MOST_LANES);
    while (count > 1 && lanes.all.items[count - 1].weight < LEAST_LANE_SHARE * lanes.all.items[0].weight)
        count--;
    /* The busiest lane is at the top, and rows count from the bottom unless the picture is inverted. */
    for (size_t i = 0; i < count; i++) {
        layout.rows += i > 0; /* an empty row sets lanes apart */
        place_lane(&layout, graph, &lanes.all.items[graph->options->inverted ? i : count - 1 - i], &tally);
    }
    free(tally.shares);
    free(tally.listed.items);
    free(tally.scratch.items);
    lanes_free(&lanes);
    return layout;
}
