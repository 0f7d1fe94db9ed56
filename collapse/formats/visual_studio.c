/* The call tree that Visual Studio's profiler exports as CSV, from sampling or from instrumentation:
 *
 *     Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,
 *     1,"main","2,500",100,"shop.exe",
 */
#include "collapse/format.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/shapes/quantity.h"
#include "collapse/shapes/table.h"
#include "collapse/tidy.h"

/* Times are in milliseconds. They and percentages keep this many places. */
enum { DECIMALS = 6, MILLION = 1000000 };

static bool is_header(struct slice line)
{
    slice_take(&line, "\"");
    return slice_take(&line, "Level") && slice_holds(slice_first(line, 24), "Function Name");
}

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_header);
}

/* The metrics are what a row has of its own: the exclusive columns, and then the calls. SIZE_MAX if none is wanted. */
static size_t choose_column(struct sink *sink, const struct table *table)
{
    VEC(struct metric_id) metrics = {0};
    VEC(size_t) columns = {0};
    for (size_t i = 0; i < table->headings.count; i++) {
        struct slice heading = table->headings.items[i];
        if (!slice_holds(heading, "Exclusive") || slice_starts(heading, "Avg") || slice_starts(heading, "Min") ||
            slice_starts(heading, "Max"))
            continue;
        const char *unit = slice_last(heading) == '%'        ? "percent"
                           : slice_holds(heading, "Time")    ? "milliseconds"
                           : slice_holds(heading, "Bytes")   ? "bytes"
                           : slice_holds(heading, "Samples") ? "samples"
                                                             : "";
        VEC_NEXT(metrics) = sink_metric(sink, heading, slice_of(unit));
        VEC_NEXT(columns) = i;
    }
    if (table_column(table, "Number of Calls") != SIZE_MAX) {
        VEC_NEXT(metrics) = sink_metric(sink, SLICE("Number of Calls"), SLICE("calls"));
        VEC_NEXT(columns) = table_column(table, "Number of Calls");
    }
    if (!metrics.count)
        sink_fail(sink, "the export has no Exclusive column");
    size_t chosen = sink_choose_metric(sink, metrics.items, metrics.count, 0);
    chosen = chosen < columns.count ? columns.items[chosen] : SIZE_MAX;
    free(metrics.items);
    free(columns.items);
    return chosen;
}

static void read_rows(struct sink *sink, struct table *table, size_t column)
{
    struct slice heading = table->headings.items[column];
    bool is_whole = slice_last(heading) != '%' && !slice_holds(heading, "Time");
    struct indented_tree tree = {sink, .decimals = is_whole ? 0 : DECIMALS};
    for (struct slice line; sink_line(sink, &line);) {
        struct quantity weight;
        uint64_t level;
        table_split(table, line, column + 1);
        if (slice_to_u64(table_cell(table, 0), &level) && quantity_parse(table_cell(table, column), is_whole, &weight))
            indented_tree_add(&tree, level,
                              !level && sink->options->no_comm ? NO_NAME : tidy_name(sink, table_cell(table, 1)),
                              decimal_times(weight.number, is_whole ? 1 : MILLION));
        else if (table_cell(table, 0).size)
            sink_unreadable(sink);
    }
    indented_tree_end(&tree);
}

static void parse(const void *layout, struct sink *sink)
{
    struct table table = {0};
    struct slice line, after_first;
    while (sink_line(sink, &line) && !table.headings.count) {
        if (!is_header(line) || !slice_cut(line, "Level", NULL, &after_first))
            continue;
        table_take_delimiter(&table, after_first);
        table_add_headings(&table, line);
        size_t column = choose_column(sink, &table);
        if (column != SIZE_MAX)
            read_rows(sink, &table, column);
    }
    table_free(&table);
}

const struct format format_visual_studio = {
    .name = "vsprof",
    .summary = "Visual Studio's call tree, as CSV",
    .probe = probe,
    .parse = parse,
};
