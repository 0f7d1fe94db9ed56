#include "collapse/formats/pprof/samples.h"

/* A count is a count of its type: samples, contentions, goroutine. */
static struct metric_id metric_of(struct sink *sink, struct slice type, struct slice unit)
{
    return sink_metric(sink, type.size ? type : SLICE("unnamed"), slice_is(unit, "count") ? type : unit);
}

void pprof_add_type(struct sink *sink, sample_types *types, struct slice type, struct slice unit)
{
    VEC_NEXT(*types) = metric_of(sink, type, unit);
}

size_t pprof_choose_type(struct sink *sink, sample_types *types, size_t usual)
{
    /* Go puts each count just before the sum that it is the count of. */
    if (sink->options->samples && usual && usual < types->count &&
        types->items[usual - 1].unit == types->items[usual - 1].name)
        usual--;
    size_t chosen = sink_choose_metric(sink, types->items, types->count, usual);
    chosen = chosen < types->count ? chosen : SIZE_MAX;
    free(types->items);
    *types = (sample_types){0};
    return chosen;
}

void pprof_add_label(struct sink *sink, struct labels *labels, struct slice key, struct slice value)
{
    const string_list *wanted = &sink->options->labels;
    VEC_EXTEND(labels->frames, wanted->count);
    for (size_t i = 0; i < wanted->count; i++)
        if (slice_is(key, wanted->items[i]) && !labels->frames.items[i])
            labels->frames.items[i] = sink_name_printf(sink, "%s=%.*s", wanted->items[i], (int)value.size, value.data);
}

void pprof_push_labels(struct sink *sink, struct labels *labels)
{
    VEC_EACH(frame, labels->frames)
        if (*frame)
            sink_push(sink, *frame);
    labels->frames.count = 0;
}

void pprof_set_metric(struct sink *sink, struct slice type, enum dimension dimension)
{
    sink->metric = metric_of(sink, type, dimension ? quantity_unit(dimension) : SLICE("count"));
}

struct slice pprof_drop_inline_mark(struct slice name)
{
    if (!slice_drop_suffix(&name, " (inline)"))
        slice_drop_suffix(&name, " (partial-inline)");
    return name;
}
