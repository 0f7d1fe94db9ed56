#include "flamegraph/layout.h"

struct child {
    double weight;
    uint32_t place;
    node_id node;
    bool is_gap;
};

typedef VEC(struct child) child_list;

static int compare_widths(const void *left, const void *right)
{
    const struct child *a = left, *b = right;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->place, b->place);
}

static void list_children(const struct graph *graph, node_id parent, child_list *children)
{
    const node_id *nodes = outline_children(graph->outline, parent);
    children->count = 0;
    for (uint32_t i = 0; i < outline_child_count(graph->outline, parent); i++)
        VEC_NEXT(*children) =
            (struct child){graph_weight(graph, nodes[i]), i, nodes[i], !outline_rank(graph->outline, nodes[i])};
    if (graph->options->order == ORDER_BY_WIDTH && !graph->profile->is_chart)
        VEC_SORT(*children, compare_widths);
}

static void place_children(struct layout *layout, struct box parent, const child_list *children, double scale,
                           double least_width)
{
    double x = parent.x;
    bool in_run = false;
    VEC_EACH(child, *children) {
        struct box box = {x, child->weight * scale, child->node, (uint16_t)(parent.row + 1)};
        box.is_thin_run = box.width < least_width;
        x += box.width;
        if (child->is_gap) {
            in_run = false;
            continue;
        }
        if (box.row == MAX_ROWS)
            layout->is_cut |= !box.is_thin_run;
        else if (in_run && box.is_thin_run)
            VEC_LAST(layout->boxes).width += box.width;
        else
            VEC_NEXT(layout->boxes) = box;
        in_run = box.is_thin_run;
    }
}

struct layout layout_graph(const struct graph *graph)
{
    if (graph->options->is_timed_chart)
        return layout_chart(graph);
    const struct draw_options *options = graph->options;
    double scale = (options->width - 2 * MARGIN) / graph->full_width;
    /* With no viewer to reveal thin frames, all that --minwidth left are drawn. */
    double least_width = options->is_static && options->minimum_width.is_set ? 0 : 1;
    struct layout layout = {0};
    child_list children = {0};
    VEC_NEXT(layout.boxes) = (struct box){MARGIN, graph_weight(graph, ROOT) * scale, ROOT};
    for (size_t i = 0; i < layout.boxes.count; i++) {
        struct box box = layout.boxes.items[i];
        if (box.is_thin_run)
            continue;
        list_children(graph, box.node, &children);
        place_children(&layout, box, &children, scale, least_width);
    }
    free(children.items);
    layout.rows = VEC_LAST(layout.boxes).row + 1U;
    return layout;
}

void layout_free(struct layout *layout)
{
    VEC_EACH(lane, layout->lanes)
        free(lane->sparse.items);
    free(layout->lanes.items);
    free(layout->boxes.items);
}
