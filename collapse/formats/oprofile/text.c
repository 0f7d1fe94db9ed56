/* The text of `opreport`: the image summary, -l, -d and --callgraph.
 *
 *     Counted CPU_CLK_UNHALTED events (CPU Clocks not Halted) with a unit mask of 0x00 (No unit mask) count 1000000
 *     samples  %        image name               symbol name
 *     680      36.9364  tree                     leaf
 */
#include "collapse/formats/oprofile/row.h"
#include "collapse/reader.h"
#include "collapse/shapes/documents.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/syntax/prefixes.h"

struct reader {
    struct sink *sink;
    struct columns columns;
    bool has_started, is_call_graph;
    bool has_group_per_event; /* otherwise the groups are threads or processors, and add up */
    double percent_so_far;

    struct indented_tree summary; /* the summary's tree; every kind of report keeps its events in its columns */
    struct call_graph *graphs;    /* for a call graph, one for each event */
    metric_columns unplaced;      /* the current symbol's counts, less those that its rows from -d have taken */
    struct buffer respaced;
};

static bool is_block_rule(struct slice line)
{
    enum { RULE_WIDTH = 79 };
    return line.size == RULE_WIDTH && slice_starts(line, "--------") && slice_ends(line, "--------");
}

static bool is_heading(struct slice line)
{
    struct columns columns;
    return oprofile_read_heading(line, &columns);
}

/* Whether a line is recognisable as a row without a heading, as with -n. Its percentages and padding give it away. */
static bool is_bare_row(struct slice line, struct columns *columns)
{
    struct row row;
    return is_hex(slice_at(slice_trim_left(line), 0)) && oprofile_guess_columns(line, columns) &&
           oprofile_read_row(line, columns, SIZE_MAX, &row) && row.has_fraction;
}

/* Whether the line names an event that was counted. */
static bool read_event(struct slice line, struct slice *event)
{
    *event = SLICE("TIMER");
    if (!slice_take(&line, "Counted "))
        return slice_starts(line, "Profiling through timer");
    *event = slice_take_word(&line);
    return slice_starts(line, " events ") && (slice_holds(line, " count ") || slice_holds(line, " unit mask "));
}

static bool is_telling(struct slice line)
{
    struct columns columns;
    struct slice event;
    return is_heading(line) || read_event(line, &event) || is_bare_row(line, &columns);
}

static bool is_dash(char c)
{
    return c == '-';
}

static bool is_furniture(struct slice line)
{
    static const char *const starts[] = {"Processes with a ",
                                         "Samples on CPU",
                                         "Overflow stats",
                                         "WARNING: Lost samples",
                                         "WARNING! Some of the events",
                                         "WARNING! The OProfile",
                                         NULL};
    bool is_column_title = slice_last(line) == '|' && (slice_holds(line, ":") || slice_holds(line, "...|"));
    return starts_with_any(line, starts) || is_column_title || slice_all(slice_trim_left(line), is_dash) ||
           (slice_starts(line, "CPU: ") && slice_holds(line, ", speed ")) ||
           (slice_starts(line, "Using ") && slice_ends(line, " for samples directory.")) ||
           (slice_starts(line, "warning: ") && slice_ends(line, " could not be found."));
}

static enum line_kind read_other_line(struct reader *reader, struct slice line)
{
    struct slice event;
    struct columns columns;
    if (is_block_rule(line) && (reader->is_call_graph || !reader->has_started)) {
        reader->is_call_graph = true;
        for (size_t i = 0; reader->graphs && i < reader->summary.columns.count; i++)
            call_graph_begin_block(&reader->graphs[i]);
    } else if (read_event(line, &event)) {
        if (reader->columns.groups)
            return LINE_OF_NEXT_DOCUMENT;
        oprofile_add_event(reader->sink, &reader->summary.columns, event);
    } else if (oprofile_read_heading(line, &columns)) {
        /* A summary repeats its heading, with a deeper indent, above each application's images. */
        bool is_nested = columns.is_summary && reader->columns.is_summary && !slice_starts(line, "  samples");
        if (reader->has_started && !is_nested)
            return LINE_OF_NEXT_DOCUMENT;
        reader->columns = columns;
    } else {
        return line_read_if(is_furniture(line));
    }
    return LINE_READ;
}

static void start(struct reader *reader)
{
    metric_columns *events = &reader->summary.columns;
    reader->has_started = true;
    if (!events->count && reader->columns.groups > 1)
        sink_note(reader->sink,
                  "with no header (opreport -n), the %zu columns are taken for threads and added up; "
                  "if they are events, keep the header",
                  reader->columns.groups);
    reader->has_group_per_event = events->count > 1;
    oprofile_offer_events(reader->sink, events);
    reader->graphs = reader->is_call_graph ? NEW_ARRAY(struct call_graph, events->count) : NULL;
    for (size_t i = 0; reader->graphs && i < events->count; i++)
        call_graph_init(&reader->graphs[i]);
    if (reader->columns.has_difference)
        sink_note(reader->sink, "this is a differential report, so it was read as its second profile");
}

static void fail_unmarked_report(struct reader *reader)
{
    sink_fail(reader->sink, "this row does not fit the report above it; if reports made with -n were joined, "
                            "pass them as separate inputs");
}

static void add_graph_row(struct reader *reader, struct call_graph *graph, const struct place *place, weight_t count,
                          bool is_indented)
{
    if (slice_ends(place->symbol, " [self]"))
        return;
    function_id function = oprofile_function(reader->sink, graph, place);
    if (is_indented) {
        call_graph_add_neighbour(graph, function, count);
    } else if (graph->owner) {
        fail_unmarked_report(reader);
    } else {
        oprofile_add_self(reader->sink, graph, function, count);
        call_graph_set_owner(graph, function);
    }
}

/* Sets each event's weight from a line. `row` is that line, already read with all its groups added up. */
static void weigh_events(struct reader *reader, struct slice line, struct row row)
{
    VEC_EACH(event, reader->summary.columns) {
        if (reader->has_group_per_event)
            oprofile_read_row(line, &reader->columns, event->index, &row);
        event->weight = row.count;
    }
}

static void end_symbol(struct reader *reader)
{
    metric_columns_emit(&reader->unplaced, reader->sink);
    reader->unplaced.count = 0;
}

static void begin_symbol(struct reader *reader, const struct place *place)
{
    oprofile_set_stack(reader->sink, place);
    VEC_EACH(event, reader->summary.columns)
        VEC_NEXT(reader->unplaced) = *event;
}

/* Moves the counts of one address from the start of its symbol to the address's own line. */
static void add_detail(struct reader *reader, struct slice line, const struct row *row)
{
    struct sink *sink = reader->sink;
    struct frame_details source = {0};
    if (!sink_wants_details(sink) || !reader->unplaced.count || !file_line_parse(row->rest, &source))
        return;
    weigh_events(reader, line, *row);
    for (size_t i = 0; i < reader->unplaced.count; i++) {
        struct metric_column *event = &reader->summary.columns.items[i];
        event->weight = MIN(event->weight, reader->unplaced.items[i].weight);
        reader->unplaced.items[i].weight -= event->weight;
    }
    frame_id symbol = VEC_LAST(sink->stack);
    sink_describe_leaf(sink, &source);
    metric_columns_emit(&reader->summary.columns, sink);
    sink_truncate(sink, sink->stack.count - 1);
    sink_push(sink, symbol);
}

static void add_row(struct reader *reader, struct slice line, const struct row *row, const struct place *place)
{
    const metric_columns *events = &reader->summary.columns;
    end_symbol(reader);
    weigh_events(reader, line, *row);
    if (reader->columns.is_summary) {
        struct slice rest = line;
        slice_take_word(&rest);
        bool is_image = line.data[0] == '\t' || (is_blank(line.data[0]) && line.size - rest.size > SUMMARY_COUNT_WIDTH);
        indented_tree_add_row(&reader->summary, is_image, oprofile_image_frame(reader->sink, row->rest));
    } else if (reader->is_call_graph) {
        for (size_t i = 0; i < events->count; i++)
            add_graph_row(reader, &reader->graphs[i], place, events->items[i].weight, is_blank(line.data[0]));
    } else if (slice_ends(place->symbol, " [self]")) {
        fail_unmarked_report(reader);
    } else if (!row->is_only_in_first) {
        begin_symbol(reader, place);
    }
}

static bool has_padding(struct slice name)
{
    return slice_find_byte(name, ' ') && slice_holds(name, "  ");
}

/* Reads a row, and returns whether it has the report's columns. If it has more, they show as padding within the
 * symbol's name. */
static bool read_row(const struct reader *reader, struct slice line, struct row *row, struct place *place)
{
    const struct columns *columns = &reader->columns;
    if (!columns->groups || !oprofile_read_row(line, columns, SIZE_MAX, row))
        return false;
    *place = oprofile_read_place(row->rest, columns);
    if (!place->symbol.size || has_padding(place->symbol))
        return false;
    if (columns->is_summary) /* a summary's counts are right-aligned */
        return !is_digit(line.data[0]) || !slice_find_byte(slice_first(line, SUMMARY_COUNT_WIDTH), ' ');
    return reader->is_call_graph || slice_indent(line) <= 2;
}

/* Reads one of the indented rows that -d adds below a symbol, one for each address. */
static bool read_detail(const struct reader *reader, struct slice line, struct row *row)
{
    return reader->columns.has_address && !reader->is_call_graph && is_blank(line.data[0]) &&
           oprofile_read_row(line, &reader->columns, SIZE_MAX, row);
}

/* Mail archives and web pages turn the padding into no-break spaces. This turns them back. */
static struct slice with_plain_spaces(struct reader *reader, struct slice line)
{
    if (!slice_find_byte(line, '\xc2'))
        return line;
    reader->respaced.size = 0;
    for (struct slice before; slice_cut(line, "\xc2\xa0", &before, &line);) {
        buffer_add(&reader->respaced, before);
        buffer_add_byte(&reader->respaced, ' ');
    }
    buffer_add(&reader->respaced, line);
    return buffer_slice(&reader->respaced);
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    struct row row;
    struct place place;
    struct columns guessed;
    line = with_plain_spaces(reader, line);
    if (read_detail(reader, line, &row)) {
        add_detail(reader, line, &row);
        return LINE_READ;
    }
    if (!reader->columns.groups && is_bare_row(line, &guessed))
        reader->columns = guessed;
    if (!read_row(reader, line, &row, &place)) {
        if (!is_bare_row(line, &guessed))
            return read_other_line(reader, line);
        /* A row with other columns than the rest of a flat report must start a second report, made with -n. */
        return reader->has_started && !reader->is_call_graph && !sink_line_is_cut(reader->sink) ? LINE_OF_NEXT_DOCUMENT
                                                                                                : LINE_DAMAGED;
    }
    /* A second report made with -n may also have the same columns. Then it shows only when the percentages pass 100. */
    if (!reader->is_call_graph && !reader->columns.is_summary && !reader->columns.has_difference) {
        if (reader->percent_so_far > 99.9 && reader->percent_so_far + row.percent > 100.5)
            return LINE_OF_NEXT_DOCUMENT;
        reader->percent_so_far += row.percent;
    }
    if (!reader->has_started)
        start(reader);
    if (reader->summary.columns.count)
        add_row(reader, line, &row, &place);
    return LINE_READ;
}

static void end_report(void *context)
{
    struct reader *reader = context;
    struct sink *sink = reader->sink;
    end_symbol(reader);
    for (size_t i = 0; reader->graphs && i < reader->summary.columns.count; i++) {
        sink->metric = reader->summary.columns.items[i].metric;
        if (!sink->failed)
            call_graph_emit(&reader->graphs[i], sink);
        call_graph_free(&reader->graphs[i]);
    }
    indented_tree_end(&reader->summary);
    free(reader->graphs);
    free(reader->unplaced.items);
    *reader = (struct reader){sink, .summary.sink = sink, .respaced = reader->respaced};
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink, .summary.sink = sink};
    documents_read_lines(sink, &reader, read_line, end_report);
    buffer_free(&reader.respaced);
}

const struct format format_oprofile = {
    .name = "oprofile",
    .summary = "OProfile: opreport, with -l, -d or --callgraph",
    .aliases = "opreport",
    .is_telling = is_telling,
    .parse = parse,
};
