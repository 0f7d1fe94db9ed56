#include "collapse/formats/pprof/samples.h"
#include "collapse/syntax/prefixes.h"

#include "collapse/tidy.h"

/* pprof's unit `count` says little, so the type is used as the unit instead: samples, contentions, goroutine. */
static struct metric_id metric_of(struct sink *sink, struct slice type, struct slice unit)
{
    return sink_metric(sink, type.size ? type : SLICE("unnamed"), slice_is(unit, "count") ? type : unit);
}

void pprof_add_type(struct sink *sink, struct sample_types *types, struct slice type, struct slice unit)
{
    if (!types->count)
        types->counts_samples = slice_is(type, "samples") && slice_is(unit, "count");
    /* We write weights that have no metric, as from folded text, with neither a type nor a unit. They read back so. */
    struct metric_id metric = type.size || unit.size ? metric_of(sink, type, unit) : (struct metric_id){0};
    VEC_NEXT(types->columns) = (struct metric_column){metric, types->count++};
}

void pprof_offer_types(struct sink *sink, struct sample_types *types, size_t usual, const bool *has_weight)
{
    metric_columns *columns = &types->columns;
    name_id stated_name = columns->items[usual].metric.name;
    size_t stated = usual;
    for (size_t i = 0; has_weight && !has_weight[stated] && i < types->count; i++)
        usual = has_weight[i] ? i : usual;
    bool is_replaced = usual != stated && !sink->options->metric;
    /* --samples asks for counts. Go puts each count just before the amount that goes with it, as alloc_objects is
     * before alloc_space. */
    if (sink->options->samples && usual && usual < types->count &&
        columns->items[usual - 1].metric.unit == columns->items[usual - 1].metric.name)
        usual--;
    metric_columns_offer(columns, sink, usual);
    if (is_replaced && usual != stated && columns->count && columns->items[0].index == usual)
        sink_note(sink, "the default sample type, %s, weighs nothing, so %s was read",
                  sink_text(sink, stated_name).data, sink_text(sink, columns->items[0].metric.name).data);
}

bool pprof_weigh(struct sample_types *types, const struct sample_value *values)
{
    bool has_weight = false;
    VEC_EACH(column, types->columns) {
        column->weight = values[column->index].size;
        column->is_negative = values[column->index].is_negative;
        column->samples = types->counts_samples && column->index == 1 ? (uint32_t)MIN(values[0].size, UINT32_MAX) : 0;
        has_weight |= column->weight != 0;
    }
    return has_weight;
}

name_id pprof_function_name(struct sink *sink, struct slice name, struct slice system_name)
{
    static const char *const mangled_starts[] = {"_Z", "__Z", "_R", "__R", NULL};
    if (!name.size)
        name = system_name;
    bool is_mangled = slice_equal(name, system_name) && starts_with_any(name, mangled_starts);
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
    return starts_with_any(line, starts) || (slice_starts(line, "Dropped ") && slice_holds(line, " <= "));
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

void pprof_set_metric(struct sink *sink, struct slice type, enum dimension dimension)
{
    sink->metric = metric_of(sink, type, dimension ? quantity_unit(dimension) : SLICE("count"));
}

enum frame_kind pprof_drop_inline_mark(struct slice *name)
{
    if (slice_drop_suffix(name, " (inline)"))
        return KIND_INLINED;
    slice_drop_suffix(name, " (partial-inline)");
    return KIND_PLAIN;
}

bool pprof_drop_location(struct slice *name, struct frame_details *details)
{
    struct slice rest = *name, location = slice_drop_word(&rest);
    if (!rest.size || !file_line_parse(location, details))
        return false;
    *name = rest;
    return true;
}

frame_id pprof_row_frame(struct sink *sink, struct slice name, enum frame_kind kind)
{
    struct frame_details details = {.kind = kind};
    struct slice function = name;
    if (sink_wants_details(sink) && pprof_drop_location(&function, &details))
        details.function = function;
    return sink_describe(sink, sink_name(sink, name), &details);
}
