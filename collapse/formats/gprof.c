/* The text of gprof, and VTune's gprof-cc report. Each function has a block: its callers, itself and its callees.
 *
 *     index % time    self  children    called     name
 *                     0.00    0.42       4/4           main [1]
 *     [2]     55.3    0.00    0.42       4         parse [2]
 *                     0.21    0.00       4/4           scan [5]
 *     -----------------------------------------------
 *
 * The flat profile that comes before it is used only where there is no call graph.
 */
#include "collapse/reader.h"
#include "collapse/shapes/call_graph.h"
#include "collapse/shapes/documents.h"
#include "collapse/syntax/prefixes.h"
#include "collapse/tidy.h"

enum section { OUTSIDE, FLAT, GRAPH, EXPLANATION, INDEX };

struct row {
    struct slice name, index, cycle;
    uint64_t self_us, children_us;
};

struct reader {
    struct sink *sink;
    enum section section;
    bool has_flat, has_graph, is_vtune;
    char separator; /* the delimiter of VTune's CSV, or 0 for text */
    struct buffer respaced;
    VEC(struct flat_row {
        name_id name;
        uint64_t self_us;
    })
    flat_rows;
    struct call_graph graph;
    struct map indexes;    /* the function that each `[7]` stands for */
    bool is_cycle_summary; /* the open block only repeats what its members' blocks say */
    VEC(struct caller {
        function_id function, cycle;
        weight_t weight;
    })
    callers;
};

static bool is_graph_heading(struct slice line)
{
    if (slice_starts(line, "index "))
        return slice_holds(line, "% time") && slice_holds(line, " children ") && slice_ends(line, " name");
    return slice_starts(line, "Index") && slice_holds(line, "Time:Self") && slice_holds(line, "Time:Children");
}

static bool is_flat_heading(struct slice line)
{
    return slice_starts(slice_trim_left(line), "time   seconds   seconds ") && slice_ends(line, " name");
}

static bool is_telling(struct slice line)
{
    return is_graph_heading(line) || is_flat_heading(line);
}

/* Skips leading spaces. Rows are mostly padding, so it takes four at a time. */
static inline struct slice without_padding(struct slice text)
{
    const char *at = text.data, *end = at + text.size;
    while (end - at >= 4 && !memcmp(at, "    ", 4))
        at += 4;
    while (at < end && *at == ' ')
        at++;
    return slice_between(at, end);
}

/* Takes a number with a fraction, in millionths. VTune's time in children can be negative, which counts as 0. */
static inline bool take_millionths(struct slice *text, uint64_t *value)
{
    struct slice rest = without_padding(*text);
    bool is_negative = slice_take(&rest, "-");
    const char *at = rest.data, *end = slice_end(rest);
    uint64_t number = 0;
    for (; at < end && is_digit(*at); at++)
        number = number * 10 + (uint64_t)(*at - '0');
    if (at == rest.data || at - rest.data > 12 || at == end || (*at != '.' && *at != ','))
        return false;
    number *= 1000000;
    uint32_t scale = 1000000;
    for (at++; at < end && is_digit(*at); at++)
        number += (uint64_t)(*at - '0') * (scale /= 10);
    *value = is_negative ? 0 : number;
    *text = slice_between(at, end);
    return true;
}

static bool is_call_count_byte(char c)
{
    return is_digit(c) || c == '/' || c == '+';
}

/* Takes `4`, `4/8` or `4+100`, if one comes next. */
static void skip_call_count(struct slice *text)
{
    struct slice rest = *text = without_padding(*text);
    if (slice_take_while(&rest, is_call_count_byte).size && is_blank(slice_at(rest, 0)))
        *text = without_padding(rest);
}

/* Reads `name <cycle 1> [7]`. A function whose block was left out has `(7)`. */
static bool read_name(struct slice text, struct row *row)
{
    if (!slice_drop_suffix(&text, "]") && !slice_drop_suffix(&text, ")"))
        return false;
    row->index = slice_drop_while(&text, is_digit);
    if (!row->index.size || (!slice_drop_suffix(&text, "[") && !slice_drop_suffix(&text, "(")))
        return false;
    row->name = text = slice_trim_right(text);
    if (slice_drop_suffix(&text, ">") && slice_drop_while(&text, is_digit).size &&
        slice_drop_suffix(&text, " <cycle ")) {
        row->cycle = slice_trim_left(slice_from(row->name, text.size));
        row->name = slice_trim_right(text);
    }
    return row->name.size;
}

static function_id function_of(struct reader *reader, const struct row *row)
{
    uint64_t index = 0;
    slice_to_u64(row->index, &index);
    function_id id = map_get(&reader->indexes, index);
    if (!id) {
        map_put(&reader->indexes, index, id = call_graph_function(&reader->graph, row->index));
        reader->graph.functions.items[id].name = tidy_name(reader->sink, row->name);
    }
    return id;
}

/* Returns the function that stands for a row's cycle, or 0 if it is in none. gprof has no times for calls within a
 * cycle, so the cycle becomes a frame that calls each of its members directly. */
static function_id cycle_of(struct reader *reader, const struct row *row)
{
    if (!row->cycle.size)
        return 0;
    function_id id = call_graph_function(&reader->graph, row->cycle);
    reader->graph.functions.items[id].name = sink_name(reader->sink, row->cycle);
    return id;
}

/* The weight is never 0, so that a call whose time was rounded away still links its caller and callee. */
static weight_t arc_weight(const struct row *row)
{
    return (weight_t)row->self_us + row->children_us + 1;
}

static void add_owner(struct reader *reader, const struct row *row)
{
    struct call_graph *graph = &reader->graph;
    reader->is_cycle_summary = slice_starts(row->name, "<cycle ") && slice_ends(row->name, " as a whole>");
    if (reader->is_cycle_summary)
        return;
    function_id owner = function_of(reader, row), cycle = cycle_of(reader, row);
    call_graph_set_owner(graph, owner);
    if (!call_graph_add_self(graph, owner, row->self_us))
        sink_fail(reader->sink, "overflow: the total time is past 64 bits");
    if (cycle)
        call_graph_add_arc(graph, cycle, owner, SEEN_FROM_CALLEE, arc_weight(row));
    VEC_EACH(caller, reader->callers)
        if (!cycle || caller->cycle != cycle)
            call_graph_add_arc(graph, caller->function, cycle ? cycle : owner, SEEN_FROM_CALLEE, caller->weight);
}

static void add_neighbour(struct reader *reader, const struct row *row)
{
    if (reader->graph.owner || reader->is_cycle_summary)
        return;
    struct caller caller = {function_of(reader, row), cycle_of(reader, row), arc_weight(row)};
    VEC_NEXT(reader->callers) = caller;
}

static void begin_block(struct reader *reader)
{
    call_graph_begin_block(&reader->graph);
    reader->callers.count = 0;
    reader->is_cycle_summary = false;
}

/* Rewrites a row of VTune's CSV with spaces, as in the text report. The name is the last cell but one, and may itself
 * hold the separator. */
static struct slice without_separators(struct reader *reader, struct slice line)
{
    struct buffer *out = &reader->respaced;
    struct slice name = line, index = SLICE("");
    out->size = 0;
    for (int cell = 0; cell < 4; cell++) {
        buffer_add(out, slice_take_until(&name, reader->separator));
        buffer_add_byte(out, ' ');
    }
    slice_cut_last(name, (char[]){reader->separator, 0}, &name, &index);
    if (slice_take(&name, "\""))
        slice_drop_suffix(&name, "\"");
    buffer_add(out, name);
    buffer_add_byte(out, ' ');
    buffer_add(out, index);
    return slice_trim_right(buffer_slice(out));
}

static enum line_kind read_graph_line(struct reader *reader, struct slice line)
{
    if (reader->separator)
        line = without_separators(reader, line);
    if (!line.size || slice_starts(line, "-----")) {
        begin_block(reader);
        return LINE_READ;
    }
    /* Skip the lines of callees. Each call is printed again in the callee's block, which always lists all its
     * callers. */
    if (reader->graph.owner && slice_starts(line, "        ") && slice_ends(line, "]"))
        return LINE_READ;
    struct row row = {0};
    uint64_t percent;
    bool is_owner = slice_take(&line, "[");
    if (is_owner &&
        !(slice_take_while(&line, is_digit).size && slice_take(&line, "]") && take_millionths(&line, &percent)))
        return LINE_STRAY;
    if (!take_millionths(&line, &row.self_us)) /* a call within a cycle has only a count */
        return line_read_if(slice_ends(line, "<spontaneous>") || read_name(line, &row));
    if (!take_millionths(&line, &row.children_us))
        return LINE_DAMAGED;
    if (reader->is_vtune)
        line = without_padding(line);
    else
        skip_call_count(&line);
    if (!read_name(line, &row))
        return LINE_DAMAGED;
    (is_owner ? add_owner : add_neighbour)(reader, &row);
    return LINE_READ;
}

static enum line_kind read_flat_line(struct reader *reader, struct slice line)
{
    uint64_t percent, cumulative_us, self_us, per_call;
    if (!take_millionths(&line, &percent) || !take_millionths(&line, &cumulative_us) ||
        !take_millionths(&line, &self_us))
        return LINE_STRAY;
    skip_call_count(&line);
    while (take_millionths(&line, &per_call))
        continue;
    if (!line.size || sink_line_is_cut(reader->sink))
        return LINE_DAMAGED;
    struct flat_row row = {tidy_name(reader->sink, slice_trim_left(line)), self_us};
    VEC_NEXT(reader->flat_rows) = row;
    return LINE_READ;
}

static enum line_kind read_other_line(struct reader *reader, struct slice line)
{
    static const char *const explanations[] = {"%         the percentage", "This table describes", NULL};
    static const char *const titles[] = {"Flat profile:",
                                         "Each sample counts as ",
                                         "no time accumulated",
                                         "%   cumulative ",
                                         "Call graph (explanation follows)",
                                         "granularity: ",
                                         NULL};
    slice_take(&line, "\f");
    line = slice_trim_left(line);
    if (starts_with_any(line, explanations))
        reader->section = EXPLANATION;
    else if (starts_with_any(line, titles) || slice_is(line, "Call graph") ||
             slice_is(line, "notice and this notice are preserved."))
        reader->section = OUTSIDE;
    else if (slice_starts(line, "Index") && (slice_ends(line, " by function name") || slice_ends(line, "Function")))
        reader->section = INDEX;
    else if (reader->section == EXPLANATION)
        sink_pass_over(reader->sink);
    else
        return line_read_if(!line.size || (reader->section == INDEX && is_one_of(line.data[0], "[(-")));
    return LINE_READ;
}

static enum line_kind read_heading(struct reader *reader, struct slice line)
{
    bool is_graph = is_graph_heading(line);
    if (reader->has_graph || (reader->has_flat && !slice_starts(line, "index ")))
        return LINE_OF_NEXT_DOCUMENT;
    reader->section = is_graph ? GRAPH : FLAT;
    reader->has_graph = is_graph;
    reader->has_flat = true;
    reader->is_vtune = slice_take(&line, "Index");
    if (reader->is_vtune && line.data[0] != ' ')
        reader->separator = line.data[0];
    return LINE_READ;
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    enum line_kind kind = reader->section == GRAPH  ? read_graph_line(reader, line)
                          : reader->section == FLAT ? read_flat_line(reader, line)
                                                    : LINE_STRAY;
    if (kind != LINE_STRAY)
        return kind;
    return is_telling(line) ? read_heading(reader, line) : read_other_line(reader, line);
}

/* VTune separates its blocks with an empty line, where gprof has a row of dashes. */
static void read_empty_line(void *context)
{
    struct reader *reader = context;
    if (reader->is_vtune)
        begin_block(reader);
}

static void emit_report(struct reader *reader)
{
    struct sink *sink = reader->sink;
    if (reader->has_graph) {
        call_graph_balance(&reader->graph);
        call_graph_emit(&reader->graph, sink);
        return;
    }
    VEC_EACH(row, reader->flat_rows) {
        sink_truncate(sink, 0);
        sink_push(sink, row->name);
        sink_emit(sink, row->self_us);
    }
}

static void end_report(void *context)
{
    struct reader *reader = context;
    /* gprof ends each block with a row of dashes, so a block that is still open was cut off. */
    if (!reader->is_vtune && (reader->graph.owner || reader->callers.count))
        sink_cut_off(reader->sink);
    if (!reader->sink->failed)
        emit_report(reader);
    call_graph_free(&reader->graph);
    map_free(&reader->indexes);
    buffer_free(&reader->respaced);
    free(reader->flat_rows.items);
    free(reader->callers.items);
    *reader = (struct reader){reader->sink};
    call_graph_init(&reader->graph);
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink};
    sink->metric = sink_metric(sink, SLICE("cpu"), SLICE("microseconds"));
    call_graph_init(&reader.graph);
    documents_read_all_lines(sink, &reader, read_line, end_report, read_empty_line);
    call_graph_free(&reader.graph);
}

const struct format format_gprof = {
    .name = "gprof",
    .summary = "gprof's call graph or flat profile, and VTune's gprof-cc report",
    .is_telling = is_telling,
    .parse = parse,
};
