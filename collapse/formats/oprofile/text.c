/* The text of `opreport`: the image summary, -l, -d and --callgraph.
 *
 *     Counted CPU_CLK_UNHALTED events (CPU Clocks not Halted) with a unit mask of 0x00 (No unit mask) count 1000000
 *     samples  %        image name               symbol name
 *     680      36.9364  tree                     leaf
 */
#include "collapse/format.h"
#include "collapse/formats/oprofile/row.h"
#include "collapse/shapes/indented_tree.h"

struct reader {
    struct sink *sink;
    struct columns columns;
    VEC(struct metric_id) events;
    bool has_started, is_call_graph;
    size_t group;

    struct indented_tree summary;
    struct call_graph graph;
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

static enum match probe(const struct head *head)
{
    if (probe_for_line(head, is_heading))
        return MATCH_CERTAIN;
    /* With -n there are only rows, which their seven-character percentages give away. */
    struct slice text = head->text, line;
    size_t rows = 0, others = 0;
    for (size_t budget = 20; probe_line(&text, &line, &budget);) {
        struct columns columns;
        bool is_row = oprofile_guess_columns(line, &columns) && slice_holds(slice_first(line, 64), ".");
        rows += is_row;
        others += line.size && !is_row && !is_block_rule(line) && !is_blank(line.data[0]);
    }
    return rows > others ? MATCH_CERTAIN : MATCH_NO;
}

static bool is_preamble(struct slice line)
{
    static const char *const starts[] = {"CPU: ",     "Processes with a ", "Samples on CPU", "Using ",
                                         "warning: ", "WARNING",           "Overflow stats"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (slice_starts(line, starts[i]))
            return true;
    return slice_last(line) == '|' || slice_starts(slice_trim_left(line), "---");
}

static void read_other_line(struct reader *reader, struct slice line)
{
    if (is_block_rule(line)) {
        reader->is_call_graph = true;
        call_graph_begin_block(&reader->graph);
    } else if (slice_take(&line, "Counted ")) {
        VEC_NEXT(reader->events) = oprofile_metric(reader->sink, slice_take_word(&line));
    } else if (slice_starts(line, "Profiling through timer")) {
        VEC_NEXT(reader->events) = oprofile_metric(reader->sink, SLICE("TIMER"));
    } else if (!oprofile_read_heading(line, &reader->columns) && !is_preamble(line)) {
        sink_unreadable(reader->sink);
    }
}

/* With several events, each has one group. Otherwise the groups are threads or processors, and add up. */
static bool start(struct reader *reader)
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
    return !count || chosen < count;
}

static void add_graph_row(struct reader *reader, const struct row *row, bool is_indented)
{
    struct place place = oprofile_read_place(row->rest, &reader->columns);
    if (slice_ends(place.symbol, " [self]"))
        return;
    function_id function = oprofile_function(reader->sink, &reader->graph, &place);
    if (is_indented) {
        call_graph_add_neighbour(&reader->graph, function, row->count);
    } else {
        oprofile_add_self(reader->sink, &reader->graph, function, row->count);
        call_graph_set_owner(&reader->graph, function);
    }
}

static void add_row(struct reader *reader, struct slice line, const struct row *row)
{
    struct sink *sink = reader->sink;
    if (reader->columns.is_summary) {
        struct slice rest = line;
        slice_take_word(&rest);
        bool is_image = line.data[0] == '\t' || (is_blank(line.data[0]) && line.size - rest.size > 9);
        indented_tree_add(&reader->summary, is_image, oprofile_image_name(sink, row->rest), row->count);
    } else if (reader->is_call_graph) {
        add_graph_row(reader, row, is_blank(line.data[0]));
    } else if (!row->is_only_in_first) {
        struct place place = oprofile_read_place(row->rest, &reader->columns);
        oprofile_emit_flat(sink, &place, row->count);
    }
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {.sink = sink, .summary = {sink, .is_inclusive = true}};
    call_graph_init(&reader.graph);
    for (struct slice line; sink_line(sink, &line);) {
        struct row row;
        /* -d splits a symbol's row by address. */
        if (!line.size || (reader.columns.has_address && !reader.is_call_graph && is_blank(line.data[0])))
            continue;
        if (!reader.columns.groups && !oprofile_guess_columns(line, &reader.columns))
            reader.columns.groups = 0;
        if (!reader.columns.groups || !oprofile_read_row(line, &reader.columns, reader.group, &row) || !row.rest.size) {
            read_other_line(&reader, line);
            continue;
        }
        if (!reader.has_started && !(start(&reader) && oprofile_read_row(line, &reader.columns, reader.group, &row)))
            break;
        add_row(&reader, line, &row);
    }
    indented_tree_end(&reader.summary);
    if (reader.is_call_graph && !sink->failed)
        call_graph_emit(&reader.graph, sink);
    call_graph_free(&reader.graph);
    free(reader.events.items);
}

const struct format format_oprofile = {
    .name = "oprofile",
    .summary = "OProfile: opreport, with -l, -d or --callgraph",
    .aliases = "opreport",
    .probe = probe,
    .parse = parse,
};
