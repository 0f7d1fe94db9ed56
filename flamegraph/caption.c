#include "flamegraph/caption.h"

#include <math.h>

struct slice caption_name(const struct graph *graph, node_id node)
{
    return node == ROOT ? SLICE("all") : profile_node_name(graph->profile, node);
}

void caption_share(const struct graph *graph, node_id node, int decimals, struct buffer *out)
{
    double after = (double)totals_get(&graph->totals[AFTER], node),
           before = (double)totals_get(&graph->totals[BEFORE], node);
    if (!graph->profile->differential)
        buffer_printf(out, "%.*f%%", decimals, 100 * after / graph->full_width);
    else if (before > 0 && after > 0)
        buffer_printf(out, "%+.*f%%", decimals, 100 * (after - before) / before);
    else
        buffer_add_text(out, before > 0 ? "gone" : "new");
}

void caption_weights(const struct graph *graph, node_id node, struct buffer *out)
{
    weight_t after = totals_get(&graph->totals[AFTER], node), before = totals_get(&graph->totals[BEFORE], node);
    bool is_scaled = metric_is_scaled(profile_shown_metric(graph->profile));
    buffer_add_byte(out, '(');
    if (graph->profile->differential) {
        graph_print_weight(graph, before, out);
        buffer_printf(out, "%s \xe2\x86\x92 ", is_scaled ? " (scaled)" : "");
    }
    graph_print_weight(graph, after, out);
    buffer_add_text(out, ", ");
    caption_share(graph, node, 2, out);
    buffer_add_text(out, is_scaled && before && after ? " in share)" : ")");
}

void caption_total(const struct graph *graph, struct buffer *out)
{
    buffer_add_text(out, "all ");
    caption_weights(graph, ROOT, out);
    const struct metric *metric = profile_shown_metric(graph->profile);
    if (metric->unit && metric->unit != metric->name)
        buffer_printf(out, " of %s", profile_text(graph->profile, metric->name).data);
}

void caption_colors(const struct graph *graph, struct buffer *out)
{
    bool negate = graph->options->negate;
    if (graph->profile->differential)
        buffer_printf(out, ". Red %s, blue %s; widths are before and after together", negate ? "shrank" : "grew",
                      negate ? "grew" : "shrank");
    if (graph->waits)
        buffer_add_text(out, ". Pale blue frames mostly wait; the others mostly run");
}

void caption_lane(const struct graph *graph, const struct lane_place *lane, struct buffer *out)
{
    const struct thread *thread = &graph->whole->threads.items[lane->thread];
    buffer_add(out, thread->name ? profile_text(graph->whole, thread->name) : SLICE("Thread"));
    if (thread->id)
        buffer_printf(out, " %s", profile_text(graph->whole, thread->id).data);
}

void caption_seconds(struct buffer *out, double time_ns, double step_ns)
{
    buffer_printf(out, "%.*f s", (int)MAX(0, 9 - floor(log10(step_ns) + 1e-9)), time_ns / 1e9);
}
