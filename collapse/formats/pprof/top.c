/* The output of `go tool pprof -top`, which has no stacks, and of -tree and -peek, which add callers and callees:
 *
 *           flat  flat%   sum%        cum   cum%   calls calls% + context
 *                                                  240ms 58.54% |   main.Do
 *          180ms 21.69% 21.69%      410ms 49.40%                | main.task
 *                                                  230ms 56.10% |   main.round (inline)
 */
#include "collapse/formats/pprof/samples.h"
#include "collapse/shapes/call_graph.h"

/* What the lines above a table say of it. */
struct preamble {
    name_id type;
    struct quantity total, shown;
};

struct reader {
    struct sink *sink;
    struct preamble preamble, next_preamble;
    bool in_table, is_tree, has_negatives;
    struct call_graph graph;
};

static bool is_heading(struct slice line)
{
    return slice_is(slice_take_word(&line), "flat") && slice_is(slice_take_word(&line), "flat%");
}

static bool is_top_heading(struct slice line)
{
    return is_heading(line) && !slice_holds(line, "calls%");
}

static bool is_tree_heading(struct slice line)
{
    return is_heading(line) && slice_holds(line, "calls%");
}

static bool is_block_rule(struct slice line)
{
    return slice_starts(line, "--------------------") && slice_ends(line, "-+-------------");
}

static bool read_preamble(struct reader *reader, struct slice line)
{
    struct preamble *preamble = &reader->next_preamble;
    struct slice rest = line, type, shown, total;
    if (pprof_read_type_line(line, &type)) {
        preamble->type = sink_name(reader->sink, type);
    } else if (slice_take(&rest, "Showing nodes accounting for ") && slice_cut(rest, ", ", &shown, &rest) &&
               slice_cut(rest, " of ", NULL, &total)) {
        quantity_parse(shown, false, &preamble->shown);
        quantity_parse(slice_take_word(&total), false, &preamble->total);
    }
    return pprof_is_preamble(line);
}

static function_id function_named(struct reader *reader, struct slice name)
{
    function_id id = call_graph_function(&reader->graph, name);
    if (!reader->graph.functions.items[id].name)
        reader->graph.functions.items[id].name = pprof_row_frame(reader->sink, name, KIND_PLAIN);
    return id;
}

static void add_arc(struct reader *reader, struct slice name, weight_t weight)
{
    call_graph_add_neighbour(&reader->graph, function_named(reader, name), weight);
}

static void add_owner(struct reader *reader, struct slice name, weight_t weight)
{
    function_id function = function_named(reader, name);
    if (!call_graph_add_self(&reader->graph, function, weight))
        sink_fail(reader->sink, "overflow: the total weight is past 64 bits");
    call_graph_set_owner(&reader->graph, function);
}

static void emit_flat(struct sink *sink, frame_id frame, weight_t weight, bool is_negative)
{
    sink_truncate(sink, 0);
    sink_push(sink, frame);
    sink_emit_signed(sink, weight, is_negative);
}

/* Reads the line of a caller or a callee, such as `240ms 58.54% |   main.Do`. */
static bool read_arc(struct slice line, struct flat_row *row)
{
    if (!quantity_parse(slice_take_word(&line), false, &row->flat) || slice_last(slice_take_word(&line)) != '%')
        return false;
    row->rest = line;
    return slice_take(&row->rest, " | ");
}

static bool read_row(struct reader *reader, struct slice line)
{
    struct sink *sink = reader->sink;
    struct flat_row row;
    bool is_arc = reader->is_tree && read_arc(line, &row);
    if (!is_arc &&
        (!pprof_read_flat_row(line, &row) || row.is_gperftools || (reader->is_tree && !slice_take(&row.rest, "| "))))
        return false;
    struct slice name = slice_trim_left(row.rest);
    enum frame_kind kind = pprof_drop_inline_mark(&name);
    struct quantity value = row.flat;
    if (value.number.digits && !sink->metric.name)
        pprof_set_metric(sink, reader->preamble.type ? sink_text(sink, reader->preamble.type) : SLICE(""),
                         value.dimension);
    reader->has_negatives |= value.is_negative;
    if (reader->is_tree && value.is_negative)
        sink_fail(sink, "a call graph of differences has no stacks to rebuild; use -raw or -proto");
    else if (is_arc)
        add_arc(reader, name, quantity_value(value));
    else if (reader->is_tree)
        add_owner(reader, name, quantity_value(value));
    else if (value.number.digits)
        emit_flat(sink, pprof_row_frame(sink, name, kind), quantity_value(value), value.is_negative);
    return true;
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    if (reader->in_table && read_row(reader, line))
        return LINE_READ;
    if (is_block_rule(line)) {
        if (reader->in_table)
            call_graph_begin_block(&reader->graph);
        return LINE_READ;
    }
    if (!is_heading(line))
        return line_read_if(read_preamble(reader, line));
    if (reader->in_table)
        return LINE_OF_NEXT_DOCUMENT;
    *reader = (struct reader){reader->sink, reader->next_preamble, .in_table = true, .is_tree = is_tree_heading(line)};
    call_graph_init(&reader->graph);
    return LINE_READ;
}

static void end_report(void *context)
{
    struct reader *reader = context;
    struct sink *sink = reader->sink;
    if (!reader->in_table)
        return;
    if (reader->is_tree && !sink->failed)
        call_graph_emit(&reader->graph, sink);
    /* pprof leaves out small functions, but says how much they weigh together. */
    weight_t total = quantity_value(reader->preamble.total), shown = quantity_value(reader->preamble.shown);
    if (total > shown && sink->metric.name && !reader->has_negatives)
        emit_flat(sink, sink_name(sink, SLICE("[not in the report]")), total - shown, false);
    call_graph_free(&reader->graph);
    reader->in_table = false;
}

static void parse(const void *plan, struct sink *sink)
{
    documents_read_lines(sink, &(struct reader){sink}, read_line, end_report);
}

const struct format format_pprof_top = {
    .name = "pprof-top",
    .summary = "go tool pprof -top (no stacks)",
    .is_telling = is_top_heading,
    .parse = parse,
    .finish = pprof_expect_labels,
    .family = &pprof_family,
};

const struct format format_pprof_tree = {
    .name = "pprof-tree",
    .summary = "go tool pprof -tree or -peek (stacks are estimates)",
    .is_telling = is_tree_heading,
    .parse = parse,
    .finish = pprof_expect_labels,
    .family = &pprof_family,
};
