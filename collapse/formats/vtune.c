/* Intel VTune's top-down, callstacks and hotspots reports, as CSV, as text or pasted from the GUI:
 *
 *     Function Stack,CPU Time:Self,Module
 *     Total,0.0,[Unknown]
 *      main,0.25,shop
 *       "pack<int, char>",1.5,shop
 */
#include "collapse/reader.h"
#include "collapse/shapes/documents.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/syntax/file_line.h"
#include "collapse/syntax/prefixes.h"
#include "collapse/syntax/quantity.h"
#include "collapse/syntax/table.h"
#include "collapse/tidy.h"

enum report { TOP_DOWN, CALLSTACKS, BOTTOM_UP };

/* Seconds are turned into microseconds, and percentages keep six decimal places too. */
enum { MILLION = 1000000, PERCENT_DECIMALS = 6 };

/* How far the reader has come. In a text report the headings may wrap over several lines, and a row of dashes ends
 * them. IN_TEXT_HEADER lasts until that row. */
enum part { BEFORE_HEADER, IN_TEXT_HEADER, BEFORE_ROWS, IN_ROWS };

/* A column of the report that holds a metric. */
struct value_column {
    size_t index;
    struct slice name;
    enum dimension dimension;
    bool is_self, shows_units;
};

struct reader {
    struct sink *sink;
    enum part part;
    struct buffer header_lines;
    struct table table;
    enum report report;
    bool is_pasted;
    size_t function_column, caller_column, module_column, file_column, line_column;
    VEC(struct value_column) values;    /* the tree's columns hold indexes into these */
    const struct value_column *leading; /* the first column kept; its cell decides whether a row can be used */
    /* A row is split into `cells_wanted`, and is incomplete if it lacks `cells_needed`. */
    size_t cells_needed, cells_wanted;
    struct indented_tree tree;
    size_t chain_length; /* in a callstacks report, the number of callers in the chain so far */
    VEC(weight_t) chain_weights;
};

/* The headings of a column of functions. If a report has several, the earliest in this list is used. */
static const char *const function_headings[] = {
    "Function",
    "Function Stack",
    "Source Function Stack",
    "Function / Call Stack",
    "Source Function / Function / Call Stack",
    "Module / Function / Call Stack",
    "Thread / Function / Call Stack",
    "Source Function",
};

/* In a terminal, the header follows the progress message on the same line. */
static struct slice without_progress(struct slice line)
{
    return slice_cut_last(line, "Generating a report", NULL, &line) ? slice_trim_left(line) : line;
}

static bool find_delimiter(struct slice line, struct slice *delimiter)
{
    for (size_t i = 0; i < COUNT_OF(function_headings); i++)
        if (table_find_heading(line, function_headings[i], delimiter))
            return true;
    /* The GUI has many more groupings, whose headings all end like this. */
    return slice_cut(slice_first(line, 80), " / Function / Call Stack\t", NULL, NULL) &&
           (*delimiter = SLICE("\t")).size;
}

static bool is_header(struct slice line)
{
    struct slice delimiter;
    if (line.size >= MAX_HEADER_SIZE || is_digit(slice_last(line)) || !heading_holds(line, "function"))
        return false;
    line = without_progress(line);
    char first = slice_at(slice_trim_left(line), 0);
    return (is_letter(first) || is_one_of(first, "\",;")) && find_delimiter(line, &delimiter) &&
           (heading_holds(line, " time") || heading_holds(line, "self") || heading_holds(line, "total") ||
            heading_holds(line, "cpu") || table_find_heading(line, "Module", &delimiter));
}

/* With a colon as the delimiter, a heading such as `CPU Time:Self` is split in two. This joins the halves again. */
static void mend_colon_headings(struct table *table)
{
    size_t count = 0;
    struct buffer joined = {0};
    VEC_EACH(heading, table->headings) {
        if (!count || (!heading_is(*heading, "Self") && !heading_is(*heading, "Total"))) {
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

static void find_columns(struct reader *reader)
{
    struct table *table = &reader->table;
    size_t column = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(function_headings) && column == SIZE_MAX; i++)
        column = table_column(table, function_headings[i]);
    table->indented_column = reader->function_column = column = column == SIZE_MAX ? 0 : column;
    reader->caller_column = table_column(table, "Function Stack");
    bool is_tree = column < table->headings.count && heading_ends(table->headings.items[column], "Function Stack");
    reader->report = is_tree ? TOP_DOWN : reader->caller_column != SIZE_MAX ? CALLSTACKS : BOTTOM_UP;
    reader->tree.is_inverted = reader->report != TOP_DOWN;
    reader->module_column = table_column(table, "Module");
    reader->file_column = table_column(table, "Source File");
    reader->line_column = table_column(table, "Source Line");
    reader->part = BEFORE_ROWS;
}

static void read_header(struct reader *reader, struct slice header)
{
    struct table *table = &reader->table;
    struct slice delimiter = {0};
    find_delimiter(header, &delimiter);
    table_set_delimiter(table, delimiter);
    reader->is_pasted = heading_holds(header, ": Total");
    if (slice_starts(table->delimiter, " ")) {
        buffer_set(&reader->header_lines, header);
        reader->part = IN_TEXT_HEADER;
        return;
    }
    table_add_headings(table, header);
    if (slice_is(table->delimiter, ":"))
        mend_colon_headings(table);
    find_columns(reader);
}

/* Whether a line holds the rest of a wrapped heading, which starts directly below the heading's first word. */
static bool continues_headings(struct slice header, struct slice line)
{
    size_t indent = slice_indent(line);
    if (!indent)
        return heading_is(slice_take_word(&line), "Stack");
    return slice_ends(slice_first(header, indent), "  ") && is_word(slice_at(header, indent));
}

static enum line_kind read_text_header(struct reader *reader, struct slice line)
{
    enum { MAX_WRAPPED_SIZE = 1 << 20 };
    struct slice lines = buffer_slice(&reader->header_lines);
    if (table_is_rule(line) && slice_holds(line, "- ")) {
        table_set_columns(&reader->table, line);
        while (lines.size)
            table_add_headings(&reader->table, slice_take_line(&lines));
        find_columns(reader);
        return LINE_READ;
    }
    if (lines.size > MAX_WRAPPED_SIZE || !continues_headings(slice_take_line(&lines), line))
        return LINE_STRAY;
    buffer_add_byte(&reader->header_lines, '\n');
    buffer_add(&reader->header_lines, line);
    return LINE_READ;
}

static bool drop_scope(struct slice *heading, const char *scope)
{
    if (!heading_ends(*heading, scope))
        return false;
    struct slice rest = slice_first(*heading, heading->size - strlen(scope));
    if (!slice_drop_suffix(&rest, ":") && !slice_drop_suffix(&rest, ": "))
        return false;
    *heading = rest;
    return true;
}

static bool describes_function(struct slice heading)
{
    static const char *const starts[] = {"Function", "Module", "Source", "Start Address",
                                         "Process",  "Thread", "PID",    "TID"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (heading_starts(heading, starts[i]) && !heading_holds(heading, "Time"))
            return true;
    return !heading.size;
}

static bool is_value(struct slice cell)
{
    struct quantity value;
    return table_is_unavailable(cell) || quantity_parse(cell, false, &value);
}

/* With tabs or spaces between the columns, an editor may have trimmed a row's empty cells away. */
static bool may_end_early(const struct table *table)
{
    return !table->delimiter.size || slice_is(table->delimiter, "\t");
}

/* A line with fewer cells than this is more likely a message that happens to hold the delimiter. */
static size_t fewest_cells(const struct table *table)
{
    return MIN(table->headings.count, 3);
}

/* Whether the line that was just split is the first row, and not a stray line. The first row settles what each column
 * holds. */
static bool is_first_row(const struct reader *reader)
{
    const struct table *table = &reader->table;
    size_t values = 0, words = 0;
    for (size_t i = 0; i < table->headings.count; i++) {
        struct slice heading = table->headings.items[i], cell = table_cell(table, i);
        if (i == reader->function_column || describes_function(heading) || !cell.size)
            continue;
        if (is_value(cell))
            values++;
        else if (heading_is(heading, "CPU Time") || drop_scope(&heading, "Self") || drop_scope(&heading, "Total"))
            return false;
        else
            words++;
    }
    if (!table_cell(table, reader->function_column).size)
        return false;
    if (!values)
        return !words && table->cells.count >= table->headings.count;
    return may_end_early(table) || table->cells.count >= fewest_cells(table);
}

/* Fills in `column` from its heading and its first cell. Returns false if the column is not a metric. */
static bool describe_column(const struct reader *reader, size_t index, struct value_column *column)
{
    struct slice name = reader->table.headings.items[index], cell = table_cell(&reader->table, index);
    struct quantity first = {0};
    quantity_parse(cell, false, &first);
    bool is_self = drop_scope(&name, "Self"), is_total = !is_self && drop_scope(&name, "Total");
    if (index == reader->function_column || describes_function(name) || (cell.size && !is_value(cell)) ||
        (!is_total && !is_self && first.dimension == DIMENSION_PERCENT))
        return false;
    /* CSV gives no units: the first row's Total is 100 if it is a percentage. */
    enum dimension dimension = first.dimension                                      ? first.dimension
                               : is_total && decimal_to_double(first.number) == 100 ? DIMENSION_PERCENT
                               : heading_holds(name, "Time")                        ? DIMENSION_TIME
                               : heading_holds(name, "Size")                        ? DIMENSION_SIZE
                                                                                    : DIMENSION_NONE;
    *column = (struct value_column){index, heading_is(name, "CPU Time") ? SLICE("CPU Time") : name, dimension, is_self,
                                    first.dimension != DIMENSION_NONE};
    return true;
}

/* Chooses between a metric's Self and Total columns. Self is exact, so it is usually better. But rows pasted from the
 * GUI may be collapsed, which hides their callees, so there Total is better if it has the same unit. */
static bool is_better(const struct reader *reader, const struct value_column *one, const struct value_column *other)
{
    bool prefers_total = reader->is_pasted && one->dimension == other->dimension;
    return one->is_self != other->is_self && one->is_self != prefers_total;
}

static size_t cells_through(size_t count, size_t column)
{
    return column == SIZE_MAX ? count : MAX(count, column + 1);
}

static void begin_rows(struct reader *reader, const struct value_column *column)
{
    reader->leading = column;
    size_t count = fewest_cells(&reader->table);
    count = cells_through(cells_through(count, reader->function_column), reader->caller_column);
    reader->cells_needed = cells_through(cells_through(count, reader->module_column), column->index);
    bool wants_all = reader->tree.columns.count > 1 || sink_wants_details(reader->sink);
    reader->cells_wanted = wants_all ? MAX(reader->table.headings.count, reader->cells_needed) : reader->cells_needed;
    VEC_EXTEND(reader->chain_weights, reader->tree.columns.count);
    reader->part = IN_ROWS;
    if (reader->tree.columns.count && reader->is_pasted && column->is_self)
        sink_note(reader->sink, "the weights are Self values, which leave out the callees of any folded row; "
                                "use Expand All before copying");
}

/* Offers the metrics. The table must hold the cells of the first row. */
static void offer_columns(struct reader *reader)
{
    metric_columns *columns = &reader->tree.columns;
    size_t usual = 0;
    for (size_t i = 0; i < reader->table.headings.count; i++) {
        struct value_column column;
        if (!describe_column(reader, i, &column))
            continue;
        struct slice unit =
            column.dimension == DIMENSION_TIME ? SLICE("microseconds") : quantity_unit(column.dimension);
        struct metric_id metric = sink_metric(reader->sink, column.name, unit);
        size_t at = 0;
        while (at < columns->count && columns->items[at].metric.name != metric.name)
            at++;
        if (at < columns->count && !is_better(reader, &column, &reader->values.items[at]))
            continue;
        VEC_EXTEND(*columns, at + 1);
        VEC_EXTEND(reader->values, at + 1);
        columns->items[at] = (struct metric_column){
            metric, at, column.dimension == DIMENSION_PERCENT ? PERCENT_DECIMALS : 0, .is_inclusive = !column.is_self};
        reader->values.items[at] = column;
        usual = slice_is(column.name, "CPU Time") ? at : usual;
    }
    if (!columns->count) {
        sink_fail(reader->sink, "the report has no column of times or counts");
        return;
    }
    metric_columns_offer(columns, reader->sink, usual);
    begin_rows(reader, &reader->values.items[columns->count ? columns->items[0].index : usual]);
}

static inline bool read_weight(const struct reader *reader, const struct value_column *column, weight_t *weight)
{
    struct slice cell = table_cell(&reader->table, column->index);
    bool has_fractions = column->dimension == DIMENSION_TIME || column->dimension == DIMENSION_PERCENT;
    struct quantity value;
    *weight = 0;
    if (!quantity_parse(cell, !has_fractions, &value))
        return !cell.size || table_is_unavailable(cell);
    if (value.is_negative ||
        (value.dimension ? value.dimension != column->dimension : column->shows_units && value.number.digits))
        return false;
    if (value.dimension == DIMENSION_TIME)
        value.number.decimals += 3;
    else if (has_fractions)
        value.factor = MILLION;
    *weight = quantity_value(value);
    return true;
}

/* False if the leading cell cannot be read. */
static bool read_weights(struct reader *reader)
{
    weight_t leading;
    if (!read_weight(reader, reader->leading, &leading))
        return false;
    VEC_EACH(column, reader->tree.columns) {
        if (column == reader->tree.columns.items)
            column->weight = leading;
        else if (!read_weight(reader, &reader->values.items[column->index], &column->weight))
            metric_column_skip_cell(column, reader->sink);
    }
    return true;
}

static struct slice known_cell(const struct reader *reader, size_t column)
{
    struct slice cell = table_cell(&reader->table, column);
    return slice_is(cell, "[Unknown]") ? SLICE("") : cell;
}

static frame_id name_row(const struct reader *reader, struct slice function)
{
    struct sink *sink = reader->sink;
    struct slice module = known_cell(reader, reader->module_column);
    bool shows_module = module.size && !sink->options->no_modules;
    frame_id frame = tidy_name_in(sink, shows_module ? module : SLICE(""), function);
    if (!sink_wants_details(sink))
        return frame;
    struct frame_details details = {.function = shows_module ? sink_text(sink, tidy_name(sink, function)) : SLICE(""),
                                    .module = module,
                                    .file = known_cell(reader, reader->file_column),
                                    .line = file_line_number(table_cell(&reader->table, reader->line_column))};
    return sink_describe(sink, frame, &details);
}

/* A callstacks report has a row for a leaf, and then one or more chains of rows for its callers. Only the first row of
 * a chain has the chain's weight. */
static void add_callstacks_row(struct reader *reader)
{
    struct slice leaf = table_cell(&reader->table, reader->function_column);
    struct slice caller = table_cell(&reader->table, reader->caller_column);
    if (leaf.size || !caller.size) {
        reader->chain_length = 0;
        if (leaf.size)
            indented_tree_add_row(&reader->tree, 0, name_row(reader, leaf));
        return;
    }
    metric_columns *columns = &reader->tree.columns;
    if (metric_columns_have_weight(columns))
        reader->chain_length = 0;
    for (size_t i = 0; i < columns->count; i++) {
        if (reader->chain_length)
            columns->items[i].weight = reader->chain_weights.items[i];
        else
            reader->chain_weights.items[i] = columns->items[i].weight;
    }
    indented_tree_add_row(&reader->tree, ++reader->chain_length, name_row(reader, caller));
}

static void add_row(struct reader *reader)
{
    struct slice function = table_cell(&reader->table, reader->function_column);
    bool is_total = !reader->table.indent && reader->report == TOP_DOWN && slice_is(function, "Total");
    if (reader->report == CALLSTACKS)
        add_callstacks_row(reader);
    else if (function.size)
        indented_tree_add_row(&reader->tree, reader->table.indent, is_total ? NO_NAME : name_row(reader, function));
}

/* Whether a name has an opening quote but no closing one. VTune puts a row's indent before the quote, so a spreadsheet
 * does not see the cell as quoted, and splits the name at its commas. */
static bool is_split_name(struct slice name)
{
    return slice_take(&name, "\"") && !slice_find_byte(name, '"');
}

/* A row's last cells may be empty, and then only the blanks that follow its text show that they are there. */
static struct slice with_trailing_blanks(const struct sink *sink, struct slice line)
{
    struct slice whole = slice_between(line.data, slice_end(sink_raw_line(sink)));
    slice_drop_suffix(&whole, "\r");
    return whole;
}

static enum line_kind read_row(struct reader *reader, struct slice line)
{
    struct table *table = &reader->table;
    struct sink *sink = reader->sink;
    table_split(table, with_trailing_blanks(sink, line), reader->part == IN_ROWS ? reader->cells_wanted : MAX_COLUMNS);
    struct slice function = table_cell(table, reader->function_column);
    if (table->cells.count >= fewest_cells(table) && is_split_name(function) && !sink_line_is_cut(sink))
        sink_fail(sink, "a quoted name was split at its comma, as spreadsheets do; use VTune's own file");
    if (reader->part == BEFORE_ROWS) {
        /* A row that is cut off no longer shows which columns are percentages. */
        if (sink_line_is_cut(sink) && (slice_is(function, "Total") || table->cells.count < table->headings.count))
            return LINE_STRAY;
        if (is_first_row(reader))
            offer_columns(reader);
        if (reader->part != IN_ROWS)
            return LINE_STRAY;
    }
    bool is_complete = table->cells.count >= reader->cells_needed;
    if (!is_complete && !(may_end_early(table) && table_cell(table, reader->leading->index).size))
        return LINE_STRAY;
    if (!table_cell(table, reader->leading->index).size && is_header(line))
        return LINE_STRAY;
    if (!read_weights(reader))
        return is_complete && table->delimiter.size ? LINE_DAMAGED : LINE_STRAY;
    if (reader->tree.columns.count)
        add_row(reader);
    return LINE_READ;
}

static enum line_kind read_line(void *context, struct slice line)
{
    static const char *const messages[] = {"vtune: ", "amplxe: ", "war:", NULL};
    struct reader *reader = context;
    bool is_message = starts_with_any(line, messages);
    enum line_kind kind = is_message || reader->part == BEFORE_HEADER ? LINE_STRAY
                          : reader->part == IN_TEXT_HEADER            ? read_text_header(reader, line)
                                                                      : read_row(reader, line);
    if (kind == LINE_READ)
        return kind;
    if (!is_header(line))
        return is_message || table_is_empty_row(line) ? LINE_READ : kind;
    if (reader->part != BEFORE_HEADER)
        return LINE_OF_NEXT_DOCUMENT;
    read_header(reader, without_progress(line));
    return LINE_READ;
}

static void end_report(void *context)
{
    struct reader *reader = context;
    struct sink *sink = reader->sink;
    if (reader->part == BEFORE_HEADER)
        sink_fail(sink, "there is no VTune header, such as Function Stack,CPU Time:Self");
    else if (reader->part == IN_TEXT_HEADER)
        sink_fail(sink, "the columns are set apart by spaces, with no row of dashes; were tabs turned to spaces?");
    indented_tree_end(&reader->tree);
    free(reader->values.items);
    free(reader->chain_weights.items);
    table_free(&reader->table);
    buffer_free(&reader->header_lines);
    *reader = (struct reader){.sink = sink, .tree.sink = sink};
}

static void parse(const void *plan, struct sink *sink)
{
    documents_read_lines(sink, &(struct reader){.sink = sink, .tree.sink = sink}, read_line, end_report);
}

const struct format format_vtune = {
    .name = "vtune",
    .aliases = "vtune-mc",
    .summary = "Intel VTune: top-down, callstacks and hotspots reports",
    .is_telling = is_header,
    .parse = parse,
};
