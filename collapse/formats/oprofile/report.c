#include "collapse/formats/oprofile/report.h"

#include "collapse/tidy.h"

/* Returns an image's file name. A memory region such as `anon (tgid:7 range:0x1000-0x2000)` becomes `anon`. */
static struct slice short_image(struct slice image)
{
    if (slice_last(image) == ')')
        slice_cut(image, " (tgid:", &image, NULL);
    return slice_basename(image);
}

/* An image without symbols has one row, with its path or `(no symbols)` in place of a symbol. */
static bool is_nameless(const struct place *place)
{
    return slice_starts(place->symbol, "/") || slice_is(place->symbol, "(no symbols)") ||
           (slice_last(place->symbol) == ')' && slice_holds(place->symbol, " (tgid:"));
}

static name_id symbol_name(struct sink *sink, const struct place *place)
{
    if (!is_nameless(place))
        return tidy_name(sink, place->symbol);
    struct slice image = short_image(slice_is(place->symbol, "(no symbols)") ? place->image : place->symbol);
    return slice_starts(image, "[") ? sink_name(sink, image) : tidy_nameless_name(sink, image);
}

static struct frame_details details_of_image(struct slice image)
{
    struct slice module = short_image(image);
    bool is_kernel = slice_is(module, "kallsyms") || slice_starts(module, "vmlinux") || slice_is(module, "no-vmlinux");
    return (struct frame_details){.module = module, .kind = is_kernel ? KIND_KERNEL : KIND_PLAIN};
}

static frame_id symbol_frame(struct sink *sink, const struct place *place)
{
    frame_id frame = symbol_name(sink, place);
    if (!sink_wants_details(sink))
        return frame;
    struct frame_details details = details_of_image(place->image);
    details.file = place->file;
    details.line = place->line;
    return sink_describe(sink, frame, &details);
}

frame_id oprofile_image_frame(struct sink *sink, struct slice image)
{
    frame_id frame = sink_name(sink, short_image(image));
    if (!sink_wants_details(sink))
        return frame;
    struct frame_details details = details_of_image(image);
    return sink_describe(sink, frame, &details);
}

frame_id oprofile_application_frame(struct sink *sink, struct slice application)
{
    return sink_describe(sink, sink_name(sink, short_image(application)), &(struct frame_details){.kind = KIND_TASK});
}

void oprofile_set_stack(struct sink *sink, const struct place *place)
{
    sink_truncate(sink, 0);
    if (place->application.size)
        sink_push_process(sink, oprofile_application_frame(sink, place->application));
    if (place->image.size)
        sink_push(sink, oprofile_image_frame(sink, place->image));
    sink_push(sink, symbol_frame(sink, place));
}

void oprofile_add_event(struct sink *sink, metric_columns *events, struct slice name)
{
    struct metric_column column = {sink_metric(sink, name, SLICE("samples")), events->count, .is_inclusive = true};
    VEC_NEXT(*events) = column;
}

void oprofile_offer_events(struct sink *sink, metric_columns *events)
{
    if (events->count)
        metric_columns_offer(events, sink, 0);
    else
        VEC_NEXT(*events) = (struct metric_column){.is_inclusive = true};
}

function_id oprofile_function(struct sink *sink, struct call_graph *graph, const struct place *place)
{
    /* opreport lists the vDSO's own count under `[vdso] (RANGE)`, but its arcs under `anon (RANGE)`. So a memory region
     * is identified by its range alone. */
    struct slice image = place->image;
    bool is_region = slice_last(image) == ')' && slice_cut(image, " (tgid:", NULL, &image);
    struct buffer *key = &sink->text;
    buffer_set(key, slice_basename(place->application));
    buffer_add_byte(key, '\n');
    buffer_add(key, slice_basename(image));
    buffer_add_byte(key, '\n');
    if (!is_nameless(place) || !image.size)
        buffer_add(key, place->symbol);

    function_id id = call_graph_function(graph, buffer_slice(key));
    struct function *function = &graph->functions.items[id];
    if (!function->name || (is_region && slice_starts(place->image, "["))) {
        function->name = symbol_frame(sink, place);
        function->root = place->application.size ? oprofile_application_frame(sink, place->application) : NO_NAME;
    }
    return id;
}

void oprofile_add_self(struct sink *sink, struct call_graph *graph, function_id function, weight_t count)
{
    if (!call_graph_add_self(graph, function, count))
        sink_fail(sink, "overflow: the total count is past 64 bits");
}
