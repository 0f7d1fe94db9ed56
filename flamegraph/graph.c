#include "flamegraph/graph.h"

#include "core/parallel.h"
#include "flamegraph/palette.h"
#include "flamegraph/waiting.h"
#include "profile/chart.h"
#include "profile/packed.h"
#include "profile/scaling.h"
#include "profile/transform.h"

#include <math.h>

static double own_width(const struct tree *tree)
{
    return (double)tree_total(tree, AFTER) + (double)tree_total(tree, BEFORE);
}

/* The weight that --total gives to the full width, in the tree's units. A differential draws both sides. */
static double asked_width(const struct profile *profile, const struct draw_options *options)
{
    return decimal_to_double(options->total) * (double)weight_power_of_ten(tree_decimal(profile->tree, 0).decimals) *
           (profile->differential ? 2 : 1);
}

static double full_width(const struct profile *profile, const struct draw_options *options)
{
    return MAX(own_width(profile->tree), asked_width(profile, options));
}

/* Merges all the threads that --minwidth left with nothing but `[other]`. Otherwise the graph would still hold their
 * names, which are often those of the frames that were removed. */
static void merge_pruned_threads(struct profile *profile)
{
    name_id other = names_find(profile->names, SLICE(OTHER_FRAME));
    if (!other)
        return;
    bool *is_shown = NEW_ARRAY(bool, profile->threads.count);
    VEC_EACH(sample, profile->log.samples) {
        const struct node *node = &profile->tree->nodes.items[sample->node];
        is_shown[sample->thread] |= node->frame != other || node->parent != ROOT;
    }
    VEC_EACH(sample, profile->log.samples)
        if (sample->thread && !is_shown[sample->thread])
            sample->thread = (thread_id)profile->threads.count;
    VEC_NEXT(profile->threads) = (struct thread){.name = other};
    free(is_shown);
}

void graph_apply_options(struct profile *profile, const struct draw_options *options, struct diag *diag)
{
    if (options->total.digits && asked_width(profile, options) < own_width(profile->tree))
        diag_note(diag, "--total is less than the profile's own total, so it has no effect");
    if (profile->keeps_order)
        chart_build(profile);
    const struct minimum_width *least = &options->minimum_width;
    double width = least->value / (least->is_percent ? 100 : options->width - 2 * MARGIN);
    if (width > 0 && transform_prune(profile, full_width(profile, options) * width)) {
        merge_pruned_threads(profile);
        profile_add_caveat(profile, "Frames below --minwidth count as their callers' own weight.");
    }
}

/* Returns, by node, whether the node belongs to a waker's stack, which is the part after a `--` frame. */
static bool *find_wakers(const struct profile *profile)
{
    const struct tree *tree = profile->tree;
    bool *wakers = NEW_ARRAY(bool, tree->nodes.count);
    for (node_id node = 1; node < tree->nodes.count; node++) {
        node_id parent = tree->nodes.items[node].parent;
        wakers[node] = parent != ROOT && (wakers[parent] || slice_is(profile_node_name(profile, parent), "--"));
    }
    return wakers;
}

static color color_of(const struct graph *graph, struct slice name, uint64_t seed, struct palette_map *map)
{
    color fresh = palette_color(graph->options->palette, graph->options->hash, name, seed);
    return map ? palette_map_color(map, name, fresh) : fresh;
}

/* A waker is coloured, and kept in palette.map, as if its name were marked `_[w]`. */
static color waker_color_of(const struct graph *graph, struct slice name, uint64_t seed, struct palette_map *map)
{
    struct buffer marked = {0};
    buffer_add(&marked, name);
    if (!slice_is(name, "--") && !slice_is(name, "-") && !slice_ends(name, frame_mark(KIND_WAKER).data))
        buffer_add(&marked, frame_mark(KIND_WAKER));
    color fill = color_of(graph, buffer_slice(&marked), seed, map);
    buffer_free(&marked);
    return fill;
}

/* Returns, by name_id, whether any waker's frame has the name, in any metric. */
static bool *find_waking_names(const struct graph *graph)
{
    const struct profile *whole = graph->whole;
    bool *wakers = find_wakers(whole), *wakes = NEW_ARRAY(bool, names_count(whole->names));
    for (struct walk walk = {.outline = graph->whole_outline}; walk_next(&walk);)
        wakes[frames_get(&whole->frames, whole->tree->nodes.items[walk.node].frame).name] |= wakers[walk.node];
    free(wakers);
    return wakes;
}

/* Fills `fills` and `name_fills`. Names that occur only in other metrics get a colour too, for the viewer. */
static void fill_by_name(struct graph *graph, struct palette_map *map)
{
    const struct outline *outline = graph->whole_outline;
    uint64_t seed = graph->options->random ? hash_random_seed() : 0;
    bool *wakes = NULL;
    if (strcmp(palette_names[graph->options->palette], "chain") == 0) {
        graph->wakers = find_wakers(graph->profile);
        wakes = find_waking_names(graph);
    }
    struct map places = {0};
    for (size_t rank = 0; rank < outline->sorted.count; rank++) {
        outline_prefetch_names(outline, rank);
        name_id id = packed_new_name(outline, rank);
        if (rank && !id)
            continue;
        struct slice name = id ? profile_text(graph->profile, id) : SLICE("all");
        color fill = color_of(graph, name, seed, id ? map : NULL);
        color waker_fill = id && wakes && wakes[id] ? waker_color_of(graph, name, seed, map) : fill;
        uint64_t both = (uint64_t)waker_fill << 32 | fill;
        if (!map_get(&places, both)) {
            VEC_NEXT(graph->fills) = fill;
            map_put(&places, both, (uint32_t)graph->fills.count);
            if (graph->wakers)
                VEC_NEXT(graph->fills) = waker_fill;
        }
        graph->name_fills[id] = map_get(&places, both) - 1;
    }
    map_free(&places);
    free(wakes);
}

struct measuring {
    struct graph *graph;
    unsigned threads;
};

static void measure_part(void *context, size_t index, unsigned worker)
{
    const struct measuring *measuring = context;
    struct graph *graph = measuring->graph;
    if (index == 0) {
        /* If the view shares the whole profile's tree, one outline serves for both. It must then point to the whole
         * profile, because it is also used for packing, and the view has no samples. */
        const struct profile *shown = graph->profile->tree == graph->whole->tree ? graph->whole : graph->profile;
        graph->outline = outline_new_on_threads(shown, measuring->threads);
    } else if (index == 1) {
        for (size_t column = 0; column < SIDE_COUNT; column++)
            graph->totals[column] = totals_of(graph->profile->tree, column);
    } else {
        graph->whole_outline = outline_new_on_threads(graph->whole, measuring->threads);
    }
}

struct graph *graph_new(const struct profile *profile, const struct draw_options *options,
                        const struct name_attributes *attributes, struct palette_map *map, unsigned threads)
{
    struct graph *graph = NEW(struct graph);
    *graph = (struct graph){profile, view_of(profile), &graph->view.profile,
                            options, attributes,       .full_width = full_width(profile, options)};
    bool shows_whole_tree = graph->profile->tree == profile->tree;
    parallel_run(measure_part, &(struct measuring){graph, threads}, shows_whole_tree ? 2 : 3, threads);
    if (shows_whole_tree)
        graph->whole_outline = graph->outline;
    graph->name_fills = NEW_ARRAY(uint32_t, names_count(profile->names));
    if (profile->differential || options->diffusion)
        for (unsigned step = 0; step < SCALE_STEPS; step++)
            VEC_NEXT(graph->fills) = profile->differential ? palette_change_step(step) : palette_width_step(step);
    else
        fill_by_name(graph, map);
    if (!profile->differential && !options->diffusion && !graph->wakers && waiting_occurs(graph->whole_outline)) {
        graph->waits = waiting_by_node(graph->profile);
        for (unsigned shade = 0; shade < WAITING_SHADES; shade++)
            VEC_NEXT(graph->fills) = palette_waiting_shade(shade);
    }
    return graph;
}

void graph_free(struct graph *graph)
{
    if (!graph)
        return;
    if (graph->whole_outline != graph->outline)
        outline_free(graph->whole_outline);
    outline_free(graph->outline);
    totals_free(&graph->totals[AFTER]);
    totals_free(&graph->totals[BEFORE]);
    view_free(&graph->view);
    free(graph->fills.items);
    free(graph->name_fills);
    free(graph->wakers);
    free(graph->waits);
    free(graph);
}

uint32_t graph_fill(const struct graph *graph, node_id node)
{
    double weight = graph_weight(graph, node);
    if (graph->profile->differential) {
        double change = (2 * (double)totals_get(&graph->totals[AFTER], node) - weight) / weight;
        /* Most changes are small, and the square root spreads those over more shades. */
        uint32_t middle = SCALE_STEPS / 2, steps = (uint32_t)(sqrt(fabs(change)) * middle + 0.5);
        return (change > 0) != graph->options->negate ? middle + steps : middle - steps;
    }
    if (graph->options->diffusion)
        return MIN(SCALE_STEPS - 1, (uint32_t)(SCALE_STEPS * sqrt(weight / graph->full_width)));
    uint32_t fill = graph->name_fills[graph->profile->tree->nodes.items[node].frame];
    if (graph->waits && graph->waits[node])
        return (uint32_t)graph->fills.count - 1 - fill % WAITING_SHADES;
    return fill + (graph->wakers && graph->wakers[node]);
}

const char *graph_title(const struct graph *graph)
{
    if (graph->options->title)
        return graph->options->title;
    if (graph->profile->is_chart || graph->options->is_timed_chart)
        return "Flame Chart";
    if (graph->profile->differential)
        return "Differential Flame Graph";
    return graph->options->inverted ? "Icicle Graph" : "Flame Graph";
}

static struct amount_style style_of(const struct graph *graph)
{
    return (struct amount_style){graph->options->factor, graph->options->count_name};
}

void graph_print_weight(const struct graph *graph, weight_t weight, struct buffer *out)
{
    const struct profile *profile = graph->profile;
    amount_print_styled(out, tree_decimal(profile->tree, weight),
                        profile_text(profile, profile_shown_metric(profile)->unit), style_of(graph));
}

void graph_describe_scaling(const struct graph *graph, const struct metric *metric, struct buffer *out)
{
    scaling_describe(out, graph->whole, metric, style_of(graph));
}
