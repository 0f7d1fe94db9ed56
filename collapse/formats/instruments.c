/* A call tree from Instruments' Edit > Deep Copy. Tabs separate the columns, and the weights are inclusive:
 *
 *     Weight	Self Weight		Symbol Name
 *     4.93 s  100.0%	0 s	 	start
 *     2.45 s   49.7%	846.00 ms	 	 delta()
 */
#include "collapse/reader.h"
#include "collapse/shapes/tree_table.h"
#include "collapse/syntax/quantity.h"
#include "collapse/tidy.h"

struct reader {
    struct sink *sink;
    struct tree_table call_tree;
    size_t weight_column, count_column;
    bool has_offered;
};

static bool find_delimiter(struct slice line, struct slice *delimiter)
{
    return table_find_heading(line, "Symbol Name", delimiter) || table_find_heading(line, "Symbol Names", delimiter);
}

static bool is_header(struct slice line)
{
    struct slice delimiter = {0};
    if (line.size > 1024 || !heading_holds(line, "Symbol Name"))
        return false;
    if (!find_delimiter(line, &delimiter) && !slice_ends(line, "Symbol Name") && !slice_ends(line, "Symbol Names"))
        return false;
    return slice_find_byte(delimiter, '\t') || heading_holds(line, "Weight") || heading_holds(line, "Running Time") ||
           heading_holds(line, "Bytes Used");
}

static bool read_cell(struct slice cell, struct quantity *value)
{
    if (slice_last(cell) == '%')
        slice_drop_word(&cell);
    *value = (struct quantity){.factor = 1};
    return table_is_unavailable(cell) || (quantity_parse(cell, true, value) && !value->is_negative);
}

static void read_header(void *context, struct slice line)
{
    static const char *const weights[] = {"Weight", "Running Time", "Bytes Used"};
    struct reader *reader = context;
    struct table *table = &reader->call_tree.table;
    struct slice delimiter = SLICE(" ");
    find_delimiter(line, &delimiter);
    table_set_delimiter(table, delimiter);
    if (slice_starts(table->delimiter, " "))
        sink_fail(reader->sink, "the columns are not set apart by tabs; were those turned to spaces?");
    table_add_headings(table, line);
    table->indented_column = MIN(table_column(table, "Symbol Name"), table_column(table, "Symbol Names"));
    reader->has_offered = false;
    reader->count_column = table_column(table, "Count");
    reader->weight_column = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        reader->weight_column = MIN(reader->weight_column, table_column(table, weights[i]));
    /* Other instruments give the weight other headings, so fall back on the first column that is not a Self one. */
    for (size_t i = 0; i < table->headings.count && reader->weight_column == SIZE_MAX; i++)
        if (i != table->indented_column && table->headings.items[i].size &&
            !heading_starts(table->headings.items[i], "Self"))
            reader->weight_column = i;
    if (reader->weight_column == SIZE_MAX)
        sink_fail(reader->sink, "the call tree has no Weight column");
}

/* Offers the weight as a metric, in the unit that the first row shows. A tree of allocations has their count too. */
static void offer_columns(struct reader *reader, enum dimension dimension)
{
    struct sink *sink = reader->sink;
    struct slice unit = quantity_unit(dimension);
    struct slice name = dimension == DIMENSION_TIME ? SLICE("time") : unit.size ? unit : SLICE("weight");
    metric_columns *columns = &reader->call_tree.tree.columns;
    VEC_NEXT(*columns) =
        (struct metric_column){sink_metric(sink, name, unit), reader->weight_column, .is_inclusive = true};
    if (reader->count_column != SIZE_MAX && reader->count_column != reader->weight_column)
        VEC_NEXT(*columns) = (struct metric_column){sink_metric(sink, SLICE("count"), SLICE("allocations")),
                                                    reader->count_column, .is_inclusive = true};
    metric_columns_offer(columns, sink, 0);
    reader->has_offered = true;
}

static enum line_kind read_row(void *context, struct slice line)
{
    struct reader *reader = context;
    struct table *table = &reader->call_tree.table;
    struct quantity weight;
    table_split(table, line, table->headings.count);
    struct slice symbol = table_cell(table, table->indented_column);
    if (!symbol.size)
        return LINE_STRAY;
    if (!read_cell(table_cell(table, reader->weight_column), &weight))
        return LINE_DAMAGED;
    if (!reader->has_offered && weight.number.digits)
        offer_columns(reader, weight.dimension);
    VEC_EACH(column, reader->call_tree.tree.columns) {
        struct quantity value = weight;
        if (column->index == reader->weight_column || read_cell(table_cell(table, column->index), &value))
            column->weight = quantity_value(value);
        else if (column == reader->call_tree.tree.columns.items)
            return LINE_DAMAGED;
        else
            metric_column_skip_cell(column, reader->sink);
    }
    indented_tree_add_row(&reader->call_tree.tree, table->indent, tidy_name(reader->sink, symbol));
    return LINE_READ;
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink, {.tree.sink = sink, .context = &reader, is_header, read_header, read_row}};
    tree_table_read(&reader.call_tree);
}

const struct format format_instruments = {
    .name = "instruments",
    .summary = "Instruments' deep copy of a call tree",
    .is_telling = is_header,
    .parse = parse,
};
