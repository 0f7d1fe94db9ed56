/* A call tree from Instruments' Edit > Deep Copy. Tabs separate the columns, and the weights are inclusive:
 *
 *     Weight	Self Weight		Symbol Name
 *     4.93 s  100.0%	0 s	 	start
 *     2.45 s   49.7%	846.00 ms	 	 delta()
 */
#include "collapse/format.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/shapes/quantity.h"
#include "collapse/shapes/table.h"
#include "collapse/tidy.h"

static bool is_header(struct slice line)
{
    return slice_ends(line, "Symbol Name") || slice_ends(line, "Symbol Names");
}

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_header);
}

static bool read_cell(struct slice cell, struct quantity *value)
{
    if (slice_last(cell) == '%')
        slice_drop_word(&cell);
    *value = (struct quantity){.factor = 1};
    return slice_is(cell, "-") || (quantity_parse(cell, true, value) && !value->is_negative);
}

/* Given the first row. The metrics are the first column and, for allocations, the count. SIZE_MAX if none is wanted. */
static size_t choose_column(struct sink *sink, const struct table *table)
{
    struct quantity first;
    read_cell(table_cell(table, 0), &first);
    struct slice unit = quantity_unit(first.dimension);
    const struct metric_id metrics[] = {
        sink_metric(sink,
                    first.dimension == DIMENSION_TIME ? SLICE("time")
                    : unit.size                       ? unit
                                                      : SLICE("weight"),
                    unit),
        sink_metric(sink, SLICE("count"), SLICE("allocations")),
    };
    size_t count = table_column(table, "Count") == 1 ? 2 : 1, chosen = sink_choose_metric(sink, metrics, count, 0);
    return chosen < count ? chosen : SIZE_MAX;
}

static void parse(const void *layout, struct sink *sink)
{
    struct table table = {.delimiter = SLICE("\t")};
    struct indented_tree tree = {sink, .is_inclusive = true};
    size_t column = 0;
    for (struct slice line, symbol; column != SIZE_MAX && sink_line(sink, &line);) {
        struct quantity weight;
        bool has_tabs = slice_cut_last(line, "\t", NULL, &symbol);
        if (is_header(line) && !has_tabs) {
            sink_fail(sink, "the columns are not set apart by tabs; were those turned to spaces?");
        } else if (is_header(line)) {
            table.headings.count = 0;
            table_add_headings(&table, line);
        } else if (line.size && table.headings.count) {
            table_split(&table, line, table.headings.count);
            column = sink->metric.name ? column : choose_column(sink, &table);
            if (has_tabs && table.cells.count == table.headings.count && read_cell(table_cell(&table, column), &weight))
                indented_tree_add(&tree, slice_indent(symbol), tidy_name(sink, slice_trim_left(symbol)),
                                  quantity_value(weight));
            else if (column != SIZE_MAX)
                sink_unreadable(sink);
        }
    }
    indented_tree_end(&tree);
    table_free(&table);
}

const struct format format_instruments = {
    .name = "instruments",
    .summary = "Instruments' deep copy of a call tree",
    .probe = probe,
    .parse = parse,
};
