/* The output of `go tool pprof -top`, which has no stacks, and of -tree and -peek, which add callers and callees:
 *
 *           flat  flat%   sum%        cum   cum%   calls calls% + context
 *                                                  240ms 58.54% |   main.Do
 *          180ms 21.69% 21.69%      410ms 49.40%                | main.task
 *                                                  230ms 56.10% |   main.round (inline)
 */
#include "collapse/formats/pprof/samples.h"
#include "collapse/shapes/call_graph.h"

struct reader {
    struct sink *sink;
    struct buffer type;
    bool in_table, is_tree, has_negatives;
    struct quantity total, shown;
    struct call_graph graph;
};

static bool is_heading(struct slice line)
{
    return slice_is(slice_take_word(&line), "flat") && slice_is(slice_take_word(&line), "flat%");
}

static enum match probe_for(const struct head *head, bool is_tree)
{
    struct slice rest = probe_find(head, is_heading);
    return rest.size && slice_holds(slice_take_line(&rest), "calls%") == is_tree ? MATCH_CERTAIN : MATCH_NO;
}

static void read_preamble(struct reader *reader, struct slice line)
{
    struct slice shown, total;
    if (slice_take(&line, "Type: ")) {
        buffer_set(&reader->type, line);
    } else if (slice_take(&line, "Showing nodes accounting for ") && slice_cut(line, ", ", &shown, &line) &&
               slice_cut(line, " of ", NULL, &total)) {
        quantity_parse(shown, false, &reader->shown);
        quantity_parse(slice_take_word(&total), false, &reader->total);
    } else if (is_heading(line)) {
        reader->in_table = true;
        reader->is_tree = slice_holds(line, "calls%");
    }
}

static function_id function_named(struct reader *reader, struct slice name)
{
    function_id id = call_graph_function(&reader->graph, name);
    if (!reader->graph.functions.items[id].name)
        reader->graph.functions.items[id].name = sink_name(reader->sink, name);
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

static void emit_flat(struct sink *sink, struct slice name, weight_t weight, bool is_negative)
{
    sink_truncate(sink, 0);
    sink_push_text(sink, name);
    sink_emit_signed(sink, weight, is_negative);
}

static bool read_row(struct reader *reader, struct slice line)
{
    struct sink *sink = reader->sink;
    struct quantity value;
    if (!quantity_parse(slice_take_word(&line), false, &value) || slice_last(slice_take_word(&line)) != '%')
        return false;
    bool is_arc = slice_take(&line, " |");
    for (int i = 0; i < 3 + reader->is_tree && !is_arc; i++)
        slice_take_word(&line);
    struct slice name = pprof_drop_inline_mark(slice_trim_left(line));
    if (!name.size)
        return false;
    if (value.number.digits && !sink->metric.name)
        pprof_set_metric(sink, buffer_slice(&reader->type), value.dimension);
    reader->has_negatives |= value.is_negative;
    if (reader->is_tree && value.is_negative)
        sink_fail(sink, "a call graph of differences has no stacks to rebuild; use -raw or -proto");
    else if (is_arc)
        add_arc(reader, name, quantity_value(value));
    else if (reader->is_tree)
        add_owner(reader, name, quantity_value(value));
    else if (value.number.digits)
        emit_flat(sink, name, quantity_value(value), value.is_negative);
    return true;
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {.sink = sink};
    call_graph_init(&reader.graph);
    for (struct slice line; sink_line(sink, &line);) {
        if (!reader.in_table)
            read_preamble(&reader, line);
        else if (slice_starts(line, "-----"))
            call_graph_begin_block(&reader.graph);
        else if (line.size && !read_row(&reader, line))
            sink_unreadable(sink);
    }
    if (reader.is_tree && !sink->failed)
        call_graph_emit(&reader.graph, sink);
    /* pprof leaves out small functions, but says how much they weigh together. */
    weight_t total = quantity_value(reader.total), shown = quantity_value(reader.shown);
    if (total > shown && sink->metric.name && !reader.has_negatives)
        emit_flat(sink, SLICE("[not in the report]"), total - shown, false);
    call_graph_free(&reader.graph);
    buffer_free(&reader.type);
}

static enum match probe_top(const struct head *head)
{
    return probe_for(head, false);
}

static enum match probe_tree(const struct head *head)
{
    return probe_for(head, true);
}

const struct format format_pprof_top = {
    .name = "pprof-top",
    .summary = "go tool pprof -top (no stacks)",
    .probe = probe_top,
    .parse = parse,
};

const struct format format_pprof_tree = {
    .name = "pprof-tree",
    .summary = "go tool pprof -tree or -peek (stacks are estimates)",
    .probe = probe_tree,
    .parse = parse,
};
