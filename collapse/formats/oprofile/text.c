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

struct reader {
    struct sink *sink;
    struct columns columns;
    VEC(struct metric_id) events;
    bool has_started, is_wanted, is_call_graph;
    size_t group;
    double percent_so_far;

    struct indented_tree summary;
    struct call_graph graph;
    struct buffer respaced;
};

static bool is_block_rule(struct slice line)
{
    return line.size == 79 && slice_starts(line, "--------") && slice_ends(line, "--------");
}

static bool is_heading(struct slice line)
{
    struct columns columns;
    return oprofile_read_heading(line, &columns);
}

/* Whether the line is a row with no heading to say so, as with -n. Its percentages and padding give it away. */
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
    return line_starts_with_any(line, starts) || is_column_title || slice_all(slice_trim_left(line), is_dash) ||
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
        call_graph_begin_block(&reader->graph);
    } else if (read_event(line, &event)) {
        if (reader->columns.groups)
            return LINE_OF_NEXT_DOCUMENT;
        VEC_NEXT(reader->events) = oprofile_metric(reader->sink, event);
    } else if (oprofile_read_heading(line, &columns)) {
        /* A summary repeats its heading, further in, above each application's images. */
        bool is_nested = columns.is_summary && reader->columns.is_summary && !slice_starts(line, "  samples");
        if (reader->has_started && !is_nested)
            return LINE_OF_NEXT_DOCUMENT;
        reader->columns = columns;
    } else {
        return line_read_if(is_furniture(line));
    }
    return LINE_READ;
}

/* With several events, each has one group. Otherwise the groups are threads or processors, and add up. */
static void start(struct reader *reader)
{
    size_t count = reader->events.count;
    reader->has_started = true;
    if (!count && reader->columns.groups > 1)
        sink_note(reader->sink,
                  "with no header (opreport -n), the %zu columns are taken for threads and added up; "
                  "if they are events, keep the header",
                  reader->columns.groups);
    size_t chosen = count ? sink_choose_metric(reader->sink, reader->events.items, count, 0) : 0;
    reader->group = count > 1 ? chosen : SIZE_MAX;
    if (reader->columns.has_difference)
        sink_note(reader->sink, "this is a differential report, so it was read as its second profile");
    reader->is_wanted = !count || chosen < count;
}

static void fail_unmarked_report(struct reader *reader)
{
    sink_fail(reader->sink, "this row does not fit the report above it; if reports made with -n were joined, "
                            "pass them as separate inputs");
}

static void add_graph_row(struct reader *reader, const struct place *place, weight_t count, bool is_indented)
{
    if (slice_ends(place->symbol, " [self]"))
        return;
    function_id function = oprofile_function(reader->sink, &reader->graph, place);
    if (is_indented) {
        call_graph_add_neighbour(&reader->graph, function, count);
    } else if (reader->graph.owner) {
        fail_unmarked_report(reader);
    } else {
        oprofile_add_self(reader->sink, &reader->graph, function, count);
        call_graph_set_owner(&reader->graph, function);
    }
}

static void add_row(struct reader *reader, struct slice line, const struct row *row, const struct place *place)
{
    struct sink *sink = reader->sink;
    if (reader->columns.is_summary) {
        struct slice rest = line;
        slice_take_word(&rest);
        bool is_image = line.data[0] == '\t' || (is_blank(line.data[0]) && line.size - rest.size > 9);
        indented_tree_add(&reader->summary, is_image, oprofile_image_name(sink, row->rest), row->count);
    } else if (reader->is_call_graph) {
        add_graph_row(reader, place, row->count, is_blank(line.data[0]));
    } else if (slice_ends(place->symbol, " [self]")) {
        fail_unmarked_report(reader);
    } else if (!row->is_only_in_first) {
        oprofile_emit_flat(sink, place, row->count);
    }
}

static bool has_padding(struct slice name)
{
    return slice_find_byte(name, ' ') && slice_holds(name, "  ");
}

/* Whether the row has the report's columns. Padding is left in the last name if it has more. */
static bool read_row(const struct reader *reader, struct slice line, struct row *row, struct place *place)
{
    const struct columns *columns = &reader->columns;
    if (!columns->groups || !oprofile_read_row(line, columns, reader->group, row))
        return false;
    *place = oprofile_read_place(row->rest, columns);
    if (!place->symbol.size || has_padding(place->symbol))
        return false;
    if (columns->is_summary) /* its counts are padded on the left */
        return !is_digit(line.data[0]) || !slice_find_byte(slice_first(line, 9), ' ');
    return reader->is_call_graph || slice_indent(line) <= 2;
}

/* -d splits a symbol's row by address. */
static bool is_detail(const struct reader *reader, struct slice line)
{
    struct row row;
    return reader->columns.has_address && !reader->is_call_graph && is_blank(line.data[0]) &&
           oprofile_read_row(line, &reader->columns, SIZE_MAX, &row);
}

/* Mail archives and web pages keep the padding as no-break spaces. */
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
    if (is_detail(reader, line))
        return LINE_READ;
    if (!reader->columns.groups && is_bare_row(line, &guessed))
        reader->columns = guessed;
    if (!read_row(reader, line, &row, &place)) {
        if (!is_bare_row(line, &guessed))
            return read_other_line(reader, line);
        /* A flat report's row can have other columns only if a report made with -n was joined to it. */
        return reader->has_started && !reader->is_call_graph && !sink_line_is_cut(reader->sink) ? LINE_OF_NEXT_DOCUMENT
                                                                                                : LINE_DAMAGED;
    }
    /* Or it has the same columns, and then shows only by taking the shares past the whole. */
    if (!reader->is_call_graph && !reader->columns.is_summary && !reader->columns.has_difference) {
        if (reader->percent_so_far > 99.9 && reader->percent_so_far + row.percent > 100.5)
            return LINE_OF_NEXT_DOCUMENT;
        reader->percent_so_far += row.percent;
    }
    if (!reader->has_started) {
        start(reader);
        read_row(reader, line, &row, &place);
    }
    if (reader->is_wanted)
        add_row(reader, line, &row, &place);
    return LINE_READ;
}

static void begin_report(struct reader *reader, struct sink *sink)
{
    *reader = (struct reader){.sink = sink, .summary = {sink, .is_inclusive = true}, .respaced = reader->respaced};
    call_graph_init(&reader->graph);
}

static void end_report(void *context)
{
    struct reader *reader = context;
    indented_tree_end(&reader->summary);
    if (reader->is_call_graph && reader->is_wanted && !reader->sink->failed)
        call_graph_emit(&reader->graph, reader->sink);
    call_graph_free(&reader->graph);
    free(reader->events.items);
    begin_report(reader, reader->sink);
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {0};
    begin_report(&reader, sink);
    documents_read_lines(sink, &reader, read_line, end_report);
    call_graph_free(&reader.graph);
    buffer_free(&reader.respaced);
}

const struct format format_oprofile = {
    .name = "oprofile",
    .summary = "OProfile: opreport, with -l, -d or --callgraph",
    .aliases = "opreport",
    .is_telling = is_telling,
    .parse = parse,
};
