#include "collapse/formats/pprof/samples.h"

#include "collapse/tidy.h"

/* A count is a count of its type: samples, contentions, goroutine. */
static struct metric_id metric_of(struct sink *sink, struct slice type, struct slice unit)
{
    return sink_metric(sink, type.size ? type : SLICE("unnamed"), slice_is(unit, "count") ? type : unit);
}

void pprof_add_type(struct sink *sink, sample_types *types, struct slice type, struct slice unit)
{
    VEC_NEXT(*types) = metric_of(sink, type, unit);
}

size_t pprof_choose_type(struct sink *sink, sample_types *types, size_t usual, const bool *has_weight)
{
    size_t stated = usual;
    for (size_t i = 0; has_weight && !has_weight[stated] && i < types->count; i++)
        usual = has_weight[i] ? i : usual;
    bool is_replaced = usual != stated && !sink->options->metric;
    /* Go puts each count just before the sum that it is the count of. */
    if (sink->options->samples && usual && usual < types->count &&
        types->items[usual - 1].unit == types->items[usual - 1].name)
        usual--;
    size_t chosen = sink_choose_metric(sink, types->items, types->count, usual);
    if (is_replaced && chosen == usual && chosen != stated)
        sink_note(sink, "the default sample type, %s, weighs nothing, so %s was read",
                  sink_text(sink, types->items[stated].name).data, sink_text(sink, types->items[chosen].name).data);
    chosen = chosen < types->count ? chosen : SIZE_MAX;
    free(types->items);
    *types = (sample_types){0};
    return chosen;
}

name_id pprof_function_name(struct sink *sink, struct slice name, struct slice system_name)
{
    static const char *const mangled_starts[] = {"_Z", "__Z", "_R", "__R", NULL};
    if (!name.size)
        name = system_name;
    bool is_mangled = slice_equal(name, system_name) && line_starts_with_any(name, mangled_starts);
    return is_mangled ? tidy_name(sink, name) : sink_name(sink, name);
}

bool pprof_is_preamble(struct slice line)
{
    static const char *const starts[] = {"File: ",
                                         "Build ID: ",
                                         "Type: ",
                                         "Time: ",
                                         "Duration: ",
                                         "Doc: ",
                                         "Comment: ",
                                         "PeriodType:",
                                         "Period: ",
                                         "Showing nodes accounting for ",
                                         "Showing top ",
                                         "Active filters:",
                                         "   focus=",
                                         "   ignore=",
                                         "   hide=",
                                         "   show=",
                                         "   show_from=",
                                         "   tagfocus=",
                                         "   tagignore=",
                                         "   tagshow=",
                                         "   taghide=",
                                         "Fetching profile over HTTP",
                                         "Saved profile in ",
                                         "Main binary filename not available",
                                         "Using local file ",
                                         NULL};
    return line_starts_with_any(line, starts) || (slice_starts(line, "Dropped ") && slice_holds(line, " <= "));
}

bool pprof_read_type_line(struct slice line, struct slice *type)
{
    *type = line;
    return slice_take(type, "Type: ") && !slice_find_byte(*type, ' ');
}

static bool has_one_decimal(struct slice share)
{
    return slice_at(share, share.size - 3) == '.';
}

bool pprof_read_flat_row(struct slice line, struct flat_row *row)
{
    struct slice flat = slice_take_word(&line), share = slice_take_word(&line);
    if (slice_last(share) != '%' || !quantity_parse(flat, false, &row->flat))
        return false;
    struct slice sum = slice_take_word(&line), cumulative = slice_take_word(&line);
    struct slice cumulative_share = slice_take_word(&line);
    if (slice_last(sum) != '%' || slice_last(cumulative_share) != '%' || slice_last(cumulative) == '%')
        return false;
    row->rest = slice_trim_left(line);
    row->may_be_first = slice_equal(share, sum);
    row->is_gperftools = has_one_decimal(share) && has_one_decimal(sum) && has_one_decimal(cumulative_share) &&
                         !is_one_of(sum.data[0], "0-");
    return row->rest.size;
}

void pprof_add_label(struct sink *sink, struct labels *labels, struct slice key, struct slice value)
{
    const string_list *wanted = pprof_wanted_labels(sink);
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
