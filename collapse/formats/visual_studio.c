/* The call tree that Visual Studio's profiler exports as CSV, from sampling or from instrumentation:
 *
 *     Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,
 *     1,"main","2,500",100,"shop.exe",
 */
#include "collapse/reader.h"
#include "collapse/shapes/documents.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/syntax/quantity.h"
#include "collapse/syntax/table.h"
#include "collapse/tidy.h"

/* Times are in milliseconds. They and percentages keep this many places. */
enum { DECIMALS = 6, MILLION = 1000000 };

struct reader {
    struct sink *sink;
    struct table table;
    struct indented_tree tree;
    size_t level_column, name_column;
    size_t weight_column; /* SIZE_MAX if no metric is wanted */
    size_t cells_needed;
    bool is_whole;
};

static bool is_header(struct slice line)
{
    struct slice delimiter;
    return line.size < 64 << 10 && table_find_heading(line, "Function Name", &delimiter) &&
           table_find_heading(line, "Level", &delimiter);
}

static bool is_exclusive_sum(struct slice heading)
{
    return heading_holds(heading, "Exclusive") && !heading_starts(heading, "Avg") && !heading_starts(heading, "Min") &&
           !heading_starts(heading, "Max");
}

static struct slice unit_of(struct slice heading)
{
    return slice_of(slice_last(heading) == '%'          ? "percent"
                    : heading_holds(heading, "Time")    ? "milliseconds"
                    : heading_holds(heading, "Bytes")   ? "bytes"
                    : heading_holds(heading, "Samples") ? "samples"
                                                        : "");
}

/* The default must not hang on the columns' order: amounts go before percentages, and elapsed time before the rest. */
static int rank_of(struct slice heading)
{
    return 2 * (slice_last(heading) != '%') + heading_starts(heading, "Elapsed");
}

/* The metrics are what a row has of its own: the exclusive columns, and then the calls. SIZE_MAX if none is wanted. */
static size_t choose_column(struct sink *sink, const struct table *table)
{
    VEC(struct metric_id) metrics = {0};
    VEC(size_t) columns = {0};
    size_t usual = 0;
    for (size_t i = 0; i < table->headings.count; i++) {
        struct slice heading = table->headings.items[i];
        if (!is_exclusive_sum(heading))
            continue;
        if (columns.count && rank_of(heading) > rank_of(table->headings.items[columns.items[usual]]))
            usual = columns.count;
        VEC_NEXT(metrics) = sink_metric(sink, heading, unit_of(heading));
        VEC_NEXT(columns) = i;
    }
    if (table_column(table, "Number of Calls") != SIZE_MAX) {
        VEC_NEXT(metrics) = sink_metric(sink, SLICE("Number of Calls"), SLICE("calls"));
        VEC_NEXT(columns) = table_column(table, "Number of Calls");
    }
    if (!metrics.count)
        sink_fail(sink, "the export has no Exclusive column");
    size_t chosen = sink_choose_metric(sink, metrics.items, metrics.count, usual);
    chosen = chosen < columns.count ? columns.items[chosen] : SIZE_MAX;
    free(metrics.items);
    free(columns.items);
    return chosen;
}

static void read_header(struct reader *reader, struct slice line)
{
    struct table *table = &reader->table;
    struct slice delimiter = {0};
    table_find_heading(line, "Level", &delimiter);
    table_set_delimiter(table, delimiter);
    table_add_headings(table, line);
    reader->level_column = table_column(table, "Level");
    reader->name_column = table_column(table, "Function Name");
    if (reader->level_column == SIZE_MAX || reader->name_column == SIZE_MAX) {
        sink_fail(reader->sink, "the columns are not set apart by one delimiter; were tabs turned to spaces?");
        return;
    }
    reader->cells_needed = MAX(reader->level_column, reader->name_column) + 1;
    reader->weight_column = choose_column(reader->sink, table);
    if (reader->weight_column == SIZE_MAX)
        return;
    struct slice heading = table->headings.items[reader->weight_column];
    reader->cells_needed = MAX(reader->cells_needed, reader->weight_column + 1);
    reader->is_whole = slice_last(heading) != '%' && !heading_holds(heading, "Time");
    reader->tree.decimals = reader->is_whole ? 0 : DECIMALS;
}

static enum line_kind read_row(struct reader *reader, struct slice line)
{
    struct table *table = &reader->table;
    struct sink *sink = reader->sink;
    struct quantity level, weight = {0};
    table_split(table, line, reader->cells_needed);
    if (table->cells.count < 2 || !quantity_parse(table_cell(table, reader->level_column), true, &level))
        return LINE_STRAY;
    if (table->cells.count < reader->cells_needed || level.dimension || level.is_negative)
        return LINE_DAMAGED;
    if (reader->weight_column == SIZE_MAX)
        return LINE_READ;
    struct slice cell = table_cell(table, reader->weight_column), name = table_cell(table, reader->name_column);
    if (!table_is_unavailable(cell) && (!quantity_parse(cell, reader->is_whole, &weight) || weight.is_negative))
        return LINE_DAMAGED;
    size_t depth = (size_t)MIN(quantity_value(level), SIZE_MAX);
    indented_tree_add(&reader->tree, depth, !depth && sink->options->no_comm ? NO_NAME : tidy_name(sink, name),
                      decimal_times(weight.number, reader->is_whole ? 1 : MILLION));
    return LINE_READ;
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    enum line_kind kind = reader->table.headings.count ? read_row(reader, line) : LINE_STRAY;
    if (kind == LINE_READ || table_is_empty_row(line))
        return LINE_READ;
    if (!is_header(line))
        return kind;
    if (reader->table.headings.count)
        return LINE_OF_NEXT_DOCUMENT;
    read_header(reader, line);
    return LINE_READ;
}

static void end_export(void *context)
{
    struct reader *reader = context;
    indented_tree_end(&reader->tree);
    table_free(&reader->table);
    *reader = (struct reader){reader->sink, .tree.sink = reader->sink};
}

static void parse(const void *layout, struct sink *sink)
{
    documents_read_lines(sink, &(struct reader){sink, .tree.sink = sink}, read_line, end_export);
}

const struct format format_visual_studio = {
    .name = "vsprof",
    .summary = "Visual Studio's call tree, as CSV",
    .is_telling = is_header,
    .parse = parse,
};
