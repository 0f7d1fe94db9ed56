/* The call tree that Visual Studio's profiler exports as CSV, from sampling or from instrumentation:
 *
 *     Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,
 *     1,"main","2,500",100,"shop.exe",
 */
#include "collapse/reader.h"
#include "collapse/shapes/tree_table.h"
#include "collapse/syntax/file_line.h"
#include "collapse/syntax/quantity.h"
#include "collapse/tidy.h"

/* Times, which are in milliseconds, and percentages are kept to this many decimal places. */
enum { DECIMALS = 6, MILLION = 1000000 };

struct reader {
    struct sink *sink;
    struct tree_table call_tree;
    size_t level_column, name_column;
    size_t module_column, file_column, line_column; /* SIZE_MAX if they are not there */
    /* A row is split into `cells_wanted`, and is damaged if it lacks `cells_needed`. */
    size_t cells_needed, cells_wanted;
};

static bool is_header(struct slice line)
{
    struct slice delimiter;
    return line.size < MAX_HEADER_SIZE && table_find_heading(line, "Function Name", &delimiter) &&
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

/* Ranks a column as a candidate for the default metric, so that the choice does not depend on the columns' order.
 * Amounts rank above percentages, and then elapsed time above the rest. */
static int rank_of(struct slice heading)
{
    return 2 * (slice_last(heading) != '%') + heading_starts(heading, "Elapsed");
}

/* Offers as metrics the columns that leave out a row's callees: the exclusive ones, and then the number of calls. */
static void offer_columns(struct sink *sink, const struct table *table, metric_columns *columns)
{
    size_t usual = 0, calls = table_column(table, "Number of Calls");
    for (size_t i = 0; i < table->headings.count; i++) {
        struct slice heading = table->headings.items[i];
        if (!is_exclusive_sum(heading))
            continue;
        if (columns->count && rank_of(heading) > rank_of(table->headings.items[columns->items[usual].index]))
            usual = columns->count;
        bool has_fractions = slice_last(heading) == '%' || heading_holds(heading, "Time");
        VEC_NEXT(*columns) =
            (struct metric_column){sink_metric(sink, heading, unit_of(heading)), i, has_fractions ? DECIMALS : 0};
    }
    if (calls != SIZE_MAX)
        VEC_NEXT(*columns) = (struct metric_column){sink_metric(sink, SLICE("Number of Calls"), SLICE("calls")), calls};
    if (!columns->count)
        sink_fail(sink, "the export has no Exclusive column");
    metric_columns_offer(columns, sink, usual);
}

static void read_header(void *context, struct slice line)
{
    struct reader *reader = context;
    struct table *table = &reader->call_tree.table;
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
    reader->module_column = table_column(table, "Module Name");
    reader->file_column = table_column(table, "Source File");
    reader->line_column = table_column(table, "Function Line Number");
    metric_columns *columns = &reader->call_tree.tree.columns;
    offer_columns(reader->sink, table, columns);
    if (columns->count)
        reader->cells_needed = MAX(reader->cells_needed, columns->items[0].index + 1);
    bool wants_all = columns->count > 1 || sink_wants_details(reader->sink);
    reader->cells_wanted = wants_all ? table->headings.count : reader->cells_needed;
}

static bool read_weight(struct metric_column *column, struct slice cell)
{
    struct quantity value = {0};
    if (!table_is_unavailable(cell) && (!quantity_parse(cell, !column->decimals, &value) || value.is_negative))
        return false;
    column->weight = decimal_times(value.number, column->decimals ? MILLION : 1);
    return true;
}

/* The outermost rows are processes. */
static frame_id frame_of_row(const struct reader *reader, size_t depth)
{
    const struct table *table = &reader->call_tree.table;
    struct sink *sink = reader->sink;
    if (!depth && sink->options->no_comm)
        return NO_NAME;
    frame_id frame = tidy_name(sink, table_cell(table, reader->name_column));
    if (!sink_wants_details(sink))
        return frame;
    struct frame_details details = {.module = table_cell(table, reader->module_column),
                                    .file = table_cell(table, reader->file_column),
                                    .line = file_line_number(table_cell(table, reader->line_column)),
                                    .kind = depth ? KIND_PLAIN : KIND_TASK};
    return sink_describe(sink, frame, &details);
}

static enum line_kind read_row(void *context, struct slice line)
{
    struct reader *reader = context;
    struct table *table = &reader->call_tree.table;
    struct sink *sink = reader->sink;
    struct quantity level;
    table_split(table, line, reader->cells_wanted);
    if (table->cells.count < 2 || !quantity_parse(table_cell(table, reader->level_column), true, &level))
        return LINE_STRAY;
    if (table->cells.count < reader->cells_needed || level.dimension || level.is_negative)
        return LINE_DAMAGED;
    if (!reader->call_tree.tree.columns.count)
        return LINE_READ;
    VEC_EACH(column, reader->call_tree.tree.columns) {
        if (read_weight(column, table_cell(table, column->index)))
            continue;
        if (column == reader->call_tree.tree.columns.items)
            return LINE_DAMAGED;
        metric_column_skip_cell(column, sink);
    }
    size_t depth = (size_t)MIN(quantity_value(level), SIZE_MAX);
    indented_tree_add_row(&reader->call_tree.tree, depth, frame_of_row(reader, depth));
    return LINE_READ;
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink, {.tree.sink = sink, .context = &reader, is_header, read_header, read_row}};
    tree_table_read(&reader.call_tree);
}

const struct format format_visual_studio = {
    .name = "vsprof",
    .summary = "Visual Studio's call tree, as CSV",
    .is_telling = is_header,
    .parse = parse,
};
