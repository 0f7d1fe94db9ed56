/* Intel VTune's top-down, callstacks and hotspots reports, as CSV, as text or pasted from the GUI:
 *
 *     Function Stack,CPU Time:Self,Module
 *     Total,0.0,[Unknown]
 *      main,0.25,shop
 *       "pack<int, char>",1.5,shop
 */
#include "collapse/format.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/shapes/quantity.h"
#include "collapse/shapes/table.h"
#include "collapse/tidy.h"

enum report { TOP_DOWN, CALLSTACKS, BOTTOM_UP };

/* Seconds become microseconds, and percentages keep as many places. */
enum { MILLION = 1000000, PERCENT_DECIMALS = 6 };

struct reader {
    struct sink *sink;
    struct table table;
    enum report report;
    bool is_pasted;
    size_t weight_column, module_column;
    enum dimension dimension;
    struct indented_tree tree;
    bool has_rows;
    size_t chain_length; /* of callers so far, in a callstacks report */
    weight_t chain_weight;
};

/* The header from its first heading on, and what follows that heading. */
static bool find_header(struct slice line, struct slice *header, struct slice *after_first)
{
    if (slice_cut_last(line, "Generating a report", NULL, &line))
        line = slice_trim_left(line);
    struct slice rest = *header = line;
    slice_take(&rest, "\"");
    if (slice_cut(slice_first(rest, 80), "Function / Call Stack", NULL, after_first))
        rest = slice_between(after_first->data, slice_end(line));
    else if (!slice_take(&rest, "Function Stack") && !slice_take(&rest, "Source Function Stack") &&
             !slice_take(&rest, "Function"))
        return false;
    *after_first = rest;
    if (is_word(slice_at(rest, 0)) || (slice_at(rest, 0) == ' ' && is_word(slice_at(rest, 1))))
        return false;
    return slice_holds(rest, "Time") || slice_holds(rest, "Self") || slice_holds(rest, "Total") ||
           slice_holds(rest, "Module") || slice_holds(rest, "CPU");
}

static bool is_header(struct slice line)
{
    struct slice header, after_first;
    return line.size < 64 << 10 && find_header(line, &header, &after_first) && !is_digit(slice_last(line));
}

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_header);
}

/* With a colon for the delimiter, `CPU Time:Self` falls in two. */
static void mend_colon_headings(struct table *table)
{
    size_t count = 0;
    struct buffer joined = {0};
    VEC_EACH(heading, table->headings) {
        if (!count || (!slice_is(*heading, "Self") && !slice_is(*heading, "Total"))) {
            table->headings.items[count++] = *heading;
            continue;
        }
        joined.size = 0;
        buffer_printf(&joined, "%s:%s", table->headings.items[count - 1].data, heading->data);
        table->headings.items[count - 1] = arena_copy(&table->texts, buffer_slice(&joined));
    }
    table->headings.count = count;
    buffer_free(&joined);
}

static bool read_text_header(struct reader *reader, struct slice header)
{
    enum { MOST_WRAPPED_LINES = 8 };
    struct buffer lines = {0};
    struct slice line = header;
    for (size_t count = 0; !table_is_rule(line) && count < MOST_WRAPPED_LINES; count++) {
        buffer_add(&lines, line);
        buffer_add_byte(&lines, '\n');
        if (!sink_line(reader->sink, &line)) {
            line = SLICE("");
            break;
        }
    }
    bool ok = table_is_rule(line);
    table_set_columns(&reader->table, line);
    for (struct slice rest = buffer_slice(&lines); ok && rest.size;)
        table_add_headings(&reader->table, slice_take_line(&rest));
    buffer_free(&lines);
    return ok || sink_fail(reader->sink,
                           "the columns are set apart by spaces, with no row of dashes; were tabs turned to spaces?");
}

static bool read_header(struct reader *reader)
{
    struct table *table = &reader->table;
    struct slice line, header = {0}, after_first = {0};
    do {
        if (!sink_line(reader->sink, &line))
            return sink_fail(reader->sink, "there is no VTune header, such as Function Stack,CPU Time:Self");
    } while (!is_header(line));
    find_header(line, &header, &after_first);
    table_take_delimiter(table, after_first);
    reader->is_pasted = slice_holds(header, ": Total");
    if (table->delimiter.size && !slice_starts(table->delimiter, " "))
        table_add_headings(table, header);
    else if (!read_text_header(reader, header))
        return false;
    if (slice_is(table->delimiter, ":"))
        mend_colon_headings(table);
    size_t stack_column = table_column(table, "Function Stack");
    reader->report = stack_column == 1                                        ? CALLSTACKS
                     : slice_ends(table->headings.items[0], "Function Stack") ? TOP_DOWN
                                                                              : BOTTOM_UP;
    reader->module_column = reader->sink->options->no_modules ? SIZE_MAX : table_column(table, "Module");
    return true;
}

static bool drop_scope(struct slice *heading, const char *scope)
{
    struct slice rest = *heading;
    if (!slice_drop_suffix(&rest, scope) || !(slice_drop_suffix(&rest, ":") || slice_drop_suffix(&rest, ": ")))
        return false;
    *heading = rest;
    return true;
}

static bool describes_function(struct slice heading)
{
    static const char *const starts[] = {"Function", "Module", "Source", "Start Address",
                                         "Process",  "Thread", "PID",    "TID"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (slice_starts(heading, starts[i]) && !slice_holds(heading, "Time"))
            return true;
    return !heading.size;
}

struct metric_column {
    size_t index;
    enum dimension dimension;
    bool is_self;
};

/* CSV gives no units: the first row's Total is 100 if it is a percentage. */
static enum dimension dimension_of(struct slice name, bool is_total, struct slice first_cell)
{
    struct quantity first = {0};
    quantity_parse(first_cell, false, &first);
    if (first.dimension)
        return first.dimension;
    if (is_total && decimal_to_double(first.number) == 100)
        return DIMENSION_PERCENT;
    return slice_holds(name, "Time") ? DIMENSION_TIME : slice_holds(name, "Size") ? DIMENSION_SIZE : DIMENSION_NONE;
}

/* Given the first row. A metric's Self column is the better, except in pasted rows, where folded ones hide theirs. */
static bool choose_column(struct reader *reader)
{
    VEC(struct metric_id) metrics = {0};
    VEC(struct metric_column) columns = {0};
    size_t usual = 0;
    for (size_t i = 1; i < reader->table.headings.count; i++) {
        struct slice name = reader->table.headings.items[i], cell = table_cell(&reader->table, i);
        struct quantity value = {0};
        bool is_self = drop_scope(&name, "Self"), is_total = !is_self && drop_scope(&name, "Total");
        if (describes_function(name) || (cell.size && !quantity_parse(cell, false, &value)) ||
            (!is_total && !is_self && value.dimension == DIMENSION_PERCENT))
            continue;
        enum dimension dimension = dimension_of(name, is_total, cell);
        struct metric_id metric = sink_metric(
            reader->sink, name, dimension == DIMENSION_TIME ? SLICE("microseconds") : quantity_unit(dimension));
        size_t at = 0;
        while (at < metrics.count && metrics.items[at].name != metric.name)
            at++;
        if (at < metrics.count && is_self == reader->is_pasted)
            continue;
        VEC_EXTEND(metrics, at + 1);
        VEC_EXTEND(columns, at + 1);
        metrics.items[at] = metric;
        columns.items[at] = (struct metric_column){i, dimension, is_self};
        usual = slice_is(name, "CPU Time") ? at : usual;
    }
    size_t chosen = sink_choose_metric(reader->sink, metrics.items, metrics.count, usual);
    bool ok = chosen < columns.count;
    if (ok) {
        reader->weight_column = columns.items[chosen].index;
        reader->dimension = columns.items[chosen].dimension;
        reader->tree.is_inclusive = !columns.items[chosen].is_self;
        reader->tree.decimals = reader->dimension == DIMENSION_PERCENT ? PERCENT_DECIMALS : 0;
    } else if (!metrics.count) {
        sink_fail(reader->sink, "the report has no column of times or counts");
    }
    free(metrics.items);
    free(columns.items);
    return ok;
}

static bool read_weight(const struct reader *reader, weight_t *weight)
{
    struct slice cell = table_cell(&reader->table, reader->weight_column);
    bool has_fractions = reader->dimension == DIMENSION_TIME || reader->dimension == DIMENSION_PERCENT;
    struct quantity value = {.factor = 1};
    if (cell.size && (!quantity_parse(cell, !has_fractions, &value) || value.is_negative))
        return false;
    if (value.dimension == DIMENSION_TIME)
        value.number.decimals += 3;
    else if (has_fractions)
        value.factor = MILLION;
    *weight = quantity_value(value);
    return true;
}

static name_id name_row(const struct reader *reader, struct slice function)
{
    struct slice module = table_cell(&reader->table, reader->module_column);
    return tidy_name_in(reader->sink, slice_is(module, "[Unknown]") ? SLICE("") : module, function);
}

/* A leaf's row, then chains of its callers. Only a chain's first row has its weight. */
static void add_callstacks_row(struct reader *reader, weight_t weight)
{
    struct slice leaf = table_cell(&reader->table, 0), caller = table_cell(&reader->table, 1);
    if (leaf.size || !caller.size) {
        reader->chain_length = 0;
        if (leaf.size)
            indented_tree_add(&reader->tree, 0, name_row(reader, leaf), weight);
        return;
    }
    if (weight) {
        reader->chain_length = 0;
        reader->chain_weight = weight;
    } else if (!reader->chain_length) {
        reader->chain_weight = 0;
    }
    indented_tree_add(&reader->tree, ++reader->chain_length, name_row(reader, caller), reader->chain_weight);
}

static void add_row(struct reader *reader, weight_t weight)
{
    struct slice function = table_cell(&reader->table, 0);
    bool is_total = !reader->table.indent && reader->report == TOP_DOWN && slice_is(function, "Total");
    if (reader->report == CALLSTACKS)
        add_callstacks_row(reader, weight);
    else if (function.size)
        indented_tree_add(&reader->tree, reader->table.indent, is_total ? NO_NAME : name_row(reader, function), weight);
}

/* VTune puts a row's indent before its opening quote, where other programs see no quote. */
static bool is_split_name(struct slice name)
{
    return slice_take(&name, "\"") && !slice_find_byte(name, '"');
}

static void read_rows(struct reader *reader)
{
    struct table *table = &reader->table;
    size_t wanted = MAX_COLUMNS;
    reader->tree.is_inverted = reader->report != TOP_DOWN;
    for (struct slice line; sink_line(reader->sink, &line);) {
        if (slice_starts(line, "vtune: ") || slice_starts(line, "amplxe: ") || slice_starts(line, "war:"))
            continue;
        table_split(table, line, wanted);
        if (!reader->has_rows) {
            /* A Total that is cut off no longer shows that its column is a percentage. */
            if (!table_cell(table, 0).size ||
                (slice_is(table_cell(table, 0), "Total") && lines_ended_abruptly(&reader->sink->lines)))
                continue;
            if (!(reader->has_rows = choose_column(reader)))
                return;
            wanted = MAX(reader->weight_column + 1, reader->module_column + 1);
        }
        weight_t weight;
        if (is_split_name(table_cell(table, 0)) && !lines_ended_abruptly(&reader->sink->lines)) {
            sink_fail(reader->sink, "a quoted name was split at its comma, as spreadsheets do; use VTune's own file");
            return;
        }
        if (read_weight(reader, &weight) && (table->cells.count > 1 || !table_cell(table, 0).size || table->indent))
            add_row(reader, weight);
        else
            sink_unreadable(reader->sink);
    }
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {.sink = sink, .tree.sink = sink};
    if (read_header(&reader))
        read_rows(&reader);
    indented_tree_end(&reader.tree);
    table_free(&reader.table);
}

const struct format format_vtune = {
    .name = "vtune",
    .aliases = "vtune-mc",
    .summary = "Intel VTune: top-down, callstacks and hotspots reports",
    .probe = probe,
    .parse = parse,
};
