/* The files of Valgrind's callgrind and cachegrind, which Xdebug writes too.
 *
 *     events: Ir
 *     fl=(1) work.c
 *     fn=(1) main
 *     16 20            line 16 of main cost 20
 *     cfn=(2) scan
 *     calls=4 50
 *     +1 400           the calls to scan from line 17 cost 400, with all that they called
 */
#include "collapse/reader.h"
#include "collapse/shapes/call_graph.h"
#include "collapse/shapes/documents.h"
#include "collapse/shapes/metric_columns.h"
#include "collapse/syntax/file_line.h"
#include "collapse/syntax/prefixes.h"
#include "collapse/tidy.h"

enum { MAX_EVENTS = 64, MAX_POSITIONS = 3 };

struct event {
    uint64_t scale;    /* converts from the file's unit to the metric's */
    uint64_t part_sum; /* the costs so far, to check against the `totals:` line */
    struct call_graph graph;
};

/* A file gives a name once, as `(7) name`, and from then on as `(7)`. This maps such numbers to what they stand for.
 * Writers count up from 1, so nearly all can be looked up in an array. */
enum { SMALL_NUMBERS = 1 << 16 };
struct numbering {
    VEC(uint32_t) small;
    struct map large;
};

struct reader {
    struct sink *sink;
    struct names *paths;
    struct numbering object_numbers, file_numbers, function_numbers;

    struct buffer event_names, thread;
    metric_columns columns;
    struct event *events;  /* one for each column */
    size_t costs_needed;   /* how many of a line's costs must be parsed to cover those columns */
    size_t position_count; /* how many numbers come before the costs on a line */
    size_t line_position;  /* which of those is the line number, counting from 1; 0 if none is */
    bool is_xdebug, is_xtree, promises_totals, awaits_totals, is_new_part, has_weight, has_negative_cost;

    name_id object, file, inlined_file, callee_object, callee_file;
    function_id function, callee;
    uint64_t line;
    bool is_call; /* the next cost line is that of a call */
};

/* Returns 0 if the number stands for nothing yet. */
static inline uint32_t numbering_get(const struct numbering *numbering, uint64_t number)
{
    return number < numbering->small.count ? numbering->small.items[number] : map_get(&numbering->large, number);
}

static void numbering_put(struct numbering *numbering, uint64_t number, uint32_t value)
{
    if (number < SMALL_NUMBERS) {
        VEC_EXTEND(numbering->small, number + 1);
        numbering->small.items[number] = value;
    } else {
        map_put(&numbering->large, number, value);
    }
}

static void numbering_free(struct numbering *numbering)
{
    free(numbering->small.items);
    map_free(&numbering->large);
}

static __attribute__((noinline)) const char *scan_rare_number(struct slice text, uint64_t *value)
{
    bool fits = slice_take(&text, "0x") ? slice_hex_to_u64(slice_take_while(&text, is_hex), value)
                                        : slice_to_u64(slice_take_while(&text, is_digit), value);
    return fits ? text.data : NULL;
}

/* Reads decimal digits, and returns a pointer past them. The caller must check for overflow, by their count. */
static inline const char *scan_digits(const char *at, const char *end, uint64_t *value)
{
    uint64_t number = 0;
    for (uint64_t digit; at < end && (digit = (unsigned char)*at - (uint64_t)'0') < 10; at++)
        number = number * 10 + digit;
    *value = number;
    return at;
}

static inline const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && *at <= ' ' && is_blank(*at))
        at++;
    return at;
}

/* Reads a decimal or hexadecimal number, and returns a pointer past the blanks after it. Returns NULL if there is no
 * number, or if it does not fit 64 bits. */
static inline __attribute__((always_inline)) const char *scan_number(const char *start, const char *end,
                                                                     uint64_t *value)
{
    const char *at = scan_digits(start, end, value);
    if (at > start && at - start < 20 && (at == end || *at == ' '))
        return at == end ? at : skip_blanks(at + 1, end);
    uint64_t rare = 0;
    at = scan_rare_number(slice_between(start, end), &rare);
    *value = rare;
    return at && (at == end || is_blank(*at)) ? skip_blanks(at, end) : NULL;
}

/* Takes the number from `(7) name` or `(7)`, and returns it plus 1. Returns 0 for a bare `name`. Any name is left in
 * `text`. */
static inline __attribute__((always_inline)) uint64_t take_name_number(struct slice *text)
{
    const char *end = text->data + text->size, *at = skip_blanks(text->data, end);
    uint64_t number = 0;
    const char *close = at < end && *at == '(' ? scan_digits(at + 1, end, &number) : end;
    bool has_number = close < end && *close == ')' && close > at + 1;
    *text = slice_between(has_number ? skip_blanks(close + 1, end) : at, end);
    return has_number ? number + 1 : 0;
}

static __attribute__((noinline)) name_id intern_path(struct reader *reader, struct slice path)
{
    return names_intern(reader->paths, slice_is(path, "???") ? SLICE("") : path);
}

static inline enum line_kind read_path(struct reader *reader, struct numbering *numbers, struct slice text,
                                       name_id *path)
{
    uint64_t number = take_name_number(&text);
    if (number && !text.size)
        return (*path = numbering_get(numbers, number)) ? LINE_READ : LINE_DAMAGED;
    *path = intern_path(reader, text);
    if (number)
        numbering_put(numbers, number, *path);
    return LINE_READ;
}

static frame_id function_frame(struct reader *reader, struct slice name, name_id object, name_id file)
{
    struct slice module = names_text(reader->paths, object), bare = name;
    /* callgrind names the deeper levels of a recursion `name'2` and so on. They all get the same frame. */
    if (slice_drop_while(&bare, is_digit).size && slice_drop_suffix(&bare, "'"))
        name = bare;
    bool is_nameless = slice_is(name, "???") || (slice_starts(name, "0x") && slice_all(slice_from(name, 2), is_hex));
    name_id frame = is_nameless ? tidy_nameless_name(reader->sink, module) : tidy_name(reader->sink, name);
    return sink_describe(reader->sink, frame,
                         &(struct frame_details){.module = module, .file = names_text(reader->paths, file)});
}

/* A function has the same number in the graphs of all events, since each gets the same keys in the same order. */
static __attribute__((noinline)) function_id define_function(struct reader *reader, struct slice name, name_id object,
                                                             name_id file)
{
    struct buffer *key = &reader->sink->text;
    buffer_set(key, name);
    buffer_add_byte(key, '\n');
    buffer_add(key, names_text(reader->paths, object));
    buffer_add_byte(key, '\n');
    /* Xdebug's key leaves the file out: PHP's names are unique, and early versions do not give a callee's file. */
    if (!reader->is_xdebug)
        buffer_add(key, names_text(reader->paths, file));
    function_id id = 0;
    for (size_t i = 0; i < reader->columns.count; i++)
        id = call_graph_function(&reader->events[i].graph, buffer_slice(key));
    if (id && !reader->events->graph.functions.items[id].name) {
        frame_id frame = function_frame(reader, name, object, file);
        for (size_t i = 0; i < reader->columns.count; i++)
            reader->events[i].graph.functions.items[id].name = frame;
    }
    return id;
}

static inline enum line_kind read_function(struct reader *reader, struct slice text, name_id object, name_id file,
                                           function_id *function)
{
    uint64_t number = take_name_number(&text);
    if (number && !text.size)
        *function = numbering_get(&reader->function_numbers, number);
    else if ((*function = define_function(reader, text, object, file)) && number)
        numbering_put(&reader->function_numbers, number, *function);
    return *function ? LINE_READ : LINE_DAMAGED;
}

/* Reads the positions that start a cost line. Each is a number, a step such as `+3` from the line before, or `*` for no
 * change. Returns a pointer past them, or NULL if they cannot be read. */
static const char *scan_positions(struct reader *reader, const char *at, const char *end)
{
    for (size_t position = 1; position <= reader->position_count; position++) {
        if (at == end)
            return NULL;
        char sign = *at;
        uint64_t number = 0;
        if (sign == '*')
            at = skip_blanks(at + 1, end);
        else if (!(at = scan_number(at + (sign == '+' || sign == '-'), end, &number)))
            return NULL;
        if (position == reader->line_position)
            reader->line = is_digit(sign) ? number : sign == '-' ? reader->line - number : reader->line + number;
    }
    return at;
}

/* Reads a line's costs. Any that are left out at its end are 0. So are negative ones, which Xdebug writes where a
 * function frees more memory than it allocates. */
static inline __attribute__((always_inline)) bool scan_costs(struct reader *reader, const char *at, const char *end,
                                                             uint64_t *costs)
{
    for (size_t i = 0, count = reader->costs_needed; i < count && at; i++) {
        uint64_t cost = 0, ignored;
        if (at < end && is_digit(*at)) {
            at = scan_number(at, end, &cost);
        } else if (at < end && *at == '-') {
            at = scan_number(at + 1, end, &ignored);
            reader->has_negative_cost |= i == reader->columns.items->index;
        } else if (at < end) {
            at = *at == '.' ? skip_blanks(at + 1, end) : NULL;
        }
        costs[i] = cost;
    }
    return at;
}

static void add_own_cost(struct reader *reader, struct event *event, uint64_t cost, frame_id *site)
{
    event->part_sum += cost;
    reader->has_weight = true;
    if (!call_graph_add_self(&event->graph, reader->function, (weight_t)cost * event->scale))
        sink_fail(reader->sink, "overflow: the total cost is past 64 bits");
    if (!sink_wants_details(reader->sink))
        return;
    if (!*site)
        *site = sink_describe(reader->sink, event->graph.functions.items[reader->function].name,
                              &(struct frame_details){.file = names_text(reader->paths, reader->inlined_file),
                                                      .line = file_line_fit(reader->line)});
    call_graph_add_site(&event->graph, reader->function, *site, cost * event->scale);
}

static __attribute__((noinline)) enum line_kind read_costs(struct reader *reader, struct slice line)
{
    uint64_t costs[MAX_EVENTS];
    const char *end = line.data + line.size, *at = scan_positions(reader, line.data, end);
    if (!at || !reader->events || !scan_costs(reader, at, end, costs))
        return LINE_STRAY;
    bool is_call = reader->is_call;
    reader->is_call = false;
    if (!reader->function || (is_call && !reader->callee) || sink_line_is_cut(reader->sink))
        return LINE_DAMAGED;
    frame_id site = NO_NAME;
    for (size_t i = 0; i < reader->columns.count; i++) {
        struct event *event = &reader->events[i];
        uint64_t cost = costs[reader->columns.items[i].index];
        if (is_call)
            call_graph_add_arc(&event->graph, reader->function, reader->callee, SEEN_FROM_CALLER,
                               (weight_t)cost * event->scale);
        else if (cost)
            add_own_cost(reader, event, cost, &site);
    }
    return LINE_READ;
}

/* Xdebug has put the unit in the event's name since version 3. Before that, the names were `Time` and `Memory`. */
static struct metric_id event_metric(struct reader *reader, struct slice name, uint64_t *scale)
{
    *scale = slice_is(name, "Time_(10ns)") ? 10 : 1;
    if (slice_is(name, "Time_(10ns)"))
        return sink_metric(reader->sink, SLICE("time"), SLICE("nanoseconds"));
    if (slice_is(name, "Time_(\xc2\xb5s)") || (reader->is_xdebug && slice_is(name, "Time")))
        return sink_metric(reader->sink, SLICE("time"), SLICE("microseconds"));
    if (slice_is(name, "Memory_(bytes)") || (reader->is_xdebug && slice_is(name, "Memory")))
        return sink_metric(reader->sink, SLICE("memory"), SLICE("bytes"));
    /* The events of Valgrind's --xtree-memory and --xtree-leak have names such as totB and totBk. */
    if (reader->is_xtree && slice_ends(name, "B"))
        return sink_metric(reader->sink, name, SLICE("bytes"));
    if (reader->is_xtree && slice_ends(name, "Bk"))
        return sink_metric(reader->sink, name, SLICE("blocks"));
    return sink_metric(reader->sink, name, SLICE("events"));
}

static enum line_kind read_events(struct reader *reader, struct slice names)
{
    bool is_continued = reader->is_new_part && slice_equal(names, buffer_slice(&reader->event_names));
    reader->is_new_part = false;
    if (reader->events && !is_continued)
        return LINE_OF_NEXT_DOCUMENT;
    reader->awaits_totals = reader->promises_totals;
    if (reader->events)
        return LINE_READ;
    buffer_set(&reader->event_names, names);
    uint64_t scales[MAX_EVENTS];
    for (size_t i = 0; names.size && i < MAX_EVENTS; i++) {
        struct metric_column column = {event_metric(reader, slice_take_word(&names), &scales[i]), i};
        VEC_NEXT(reader->columns) = column;
    }
    if (names.size)
        sink_fail(reader->sink, "more than the limit of %d events", MAX_EVENTS);
    metric_columns_offer(&reader->columns, reader->sink, 0);
    reader->events = NEW_ARRAY(struct event, reader->columns.count + 1);
    for (size_t i = 0; i < reader->columns.count; i++) {
        size_t index = reader->columns.items[i].index;
        reader->events[i].scale = scales[index];
        reader->costs_needed = MAX(reader->costs_needed, index + 1);
        call_graph_init(&reader->events[i].graph);
    }
    return LINE_READ;
}

static enum line_kind read_positions(struct reader *reader, struct slice names)
{
    reader->position_count = reader->line_position = 0;
    while (names.size && reader->position_count < MAX_POSITIONS) {
        reader->position_count++;
        if (slice_is(slice_take_word(&names), "line"))
            reader->line_position = reader->position_count;
    }
    return names.size ? LINE_DAMAGED : LINE_READ;
}

static void check_totals(struct reader *reader, struct slice totals)
{
    uint64_t costs[MAX_EVENTS];
    bool can_check = reader->awaits_totals && !sink_line_is_cut(reader->sink) &&
                     scan_costs(reader, totals.data, slice_end(totals), costs);
    if (can_check && reader->columns.count && reader->events->part_sum != costs[reader->columns.items->index])
        sink_note(reader->sink, "the costs do not add up to the file's own totals; it may have been edited");
    for (size_t i = 0; i < reader->columns.count; i++)
        reader->events[i].part_sum = 0;
    reader->awaits_totals = false;
}

static void emit_graphs(struct reader *reader)
{
    struct sink *sink = reader->sink;
    struct slice thread = buffer_slice(&reader->thread);
    sink->thread = thread.size ? sink_thread(sink, SLICE(""), thread, SLICE("")) : NO_THREAD;
    for (size_t i = 0; reader->has_weight && i < reader->columns.count && !sink->failed; i++) {
        sink->metric = reader->columns.items[i].metric;
        call_graph_emit(&reader->events[i].graph, sink);
    }
    reader->has_weight = false;
}

static __attribute__((noinline)) enum line_kind read_header(struct reader *reader, struct slice line)
{
    static const char *const unused[] = {
        "#", "cmd:", "pid:", "desc:", "event:", "summary:", "jump=", "jcnd=", "rec=", "frfn=", "====", NULL};
    struct slice value = line, key = slice_take_until(&value, ':');
    value = slice_trim_left(value);
    if (slice_is(key, "version") && slice_is(value, "1"))
        return reader->events ? LINE_OF_NEXT_DOCUMENT : LINE_READ;
    if (slice_is(key, "events") && value.size)
        return read_events(reader, value);
    if (slice_is(key, "positions") && value.size)
        return read_positions(reader, value);
    if (slice_is(key, "creator")) {
        reader->is_xdebug = slice_starts(value, "xdebug");
        reader->is_xtree = slice_starts(value, "xtree-");
        reader->promises_totals = slice_starts(value, "callgrind-");
    } else if (slice_is(key, "part")) {
        reader->is_new_part = true;
    } else if (slice_is(key, "thread") && slice_all(value, is_digit)) {
        if (!slice_equal(value, buffer_slice(&reader->thread)))
            emit_graphs(reader);
        buffer_set(&reader->thread, value);
    } else if (slice_is(key, "totals")) {
        check_totals(reader, value);
    } else {
        return line_read_if(starts_with_any(line, unused) || slice_starts(line, "version: 0.9"));
    }
    return LINE_READ;
}

/* The lines that describe a call all start with `c`. */
static __attribute__((noinline)) enum line_kind read_call_line(struct reader *reader, struct slice line)
{
    if (slice_starts(line, "calls=")) {
        reader->is_call = true;
        reader->callee_object = reader->callee_file = NO_NAME;
        return LINE_READ;
    }
    if (slice_take(&line, "cfn="))
        return read_function(reader, line, reader->callee_object ? reader->callee_object : reader->object,
                             reader->callee_file ? reader->callee_file : reader->inlined_file, &reader->callee);
    if (slice_take(&line, "cfl=") || slice_take(&line, "cfi="))
        return read_path(reader, &reader->file_numbers, line, &reader->callee_file);
    if (slice_take(&line, "cob="))
        return read_path(reader, &reader->object_numbers, line, &reader->callee_object);
    return read_header(reader, line);
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    name_id jump_file;
    function_id jump_function;
    if (!reader->columns.count && reader->events && !slice_starts(line, "events:"))
        return LINE_READ;
    if (!is_letter(line.data[0]) && line.data[0] != '#' && line.data[0] != '=')
        return read_costs(reader, line);
    if (line.data[0] == 'c')
        return read_call_line(reader, line);
    if (slice_take(&line, "fn=")) {
        reader->inlined_file = reader->file;
        reader->is_call = false;
        return read_function(reader, line, reader->object, reader->file, &reader->function);
    }
    if (slice_take(&line, "fl=")) {
        enum line_kind kind = read_path(reader, &reader->file_numbers, line, &reader->file);
        reader->inlined_file = reader->file;
        return kind;
    }
    if (slice_take(&line, "fi=") || slice_take(&line, "fe="))
        return read_path(reader, &reader->file_numbers, line, &reader->inlined_file);
    if (slice_take(&line, "ob="))
        return read_path(reader, &reader->object_numbers, line, &reader->object);
    /* Jumps cost nothing, but their targets may be the first to give a number its name. */
    if (slice_take(&line, "jfi="))
        return read_path(reader, &reader->file_numbers, line, &jump_file);
    if (slice_take(&line, "jfn="))
        return read_function(reader, line, reader->object, reader->inlined_file, &jump_function);
    return read_header(reader, line);
}

static struct reader new_reader(struct sink *sink)
{
    return (struct reader){sink, names_new(), .position_count = 1, .line_position = 1};
}

static void end_document(void *context)
{
    struct reader *reader = context;
    if (reader->awaits_totals && reader->columns.count)
        sink_cut_off(reader->sink);
    if (reader->has_negative_cost)
        sink_note(reader->sink, "negative costs, as of calls that free memory, count as 0");
    emit_graphs(reader);
    for (size_t i = 0; i < reader->columns.count; i++)
        call_graph_free(&reader->events[i].graph);
    free(reader->events);
    free(reader->columns.items);
    buffer_free(&reader->event_names);
    buffer_free(&reader->thread);
    numbering_free(&reader->object_numbers);
    numbering_free(&reader->file_numbers);
    numbering_free(&reader->function_numbers);
    names_free(reader->paths);
    *reader = new_reader(reader->sink);
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = new_reader(sink);
    documents_read_lines(sink, &reader, read_line, end_document);
    names_free(reader.paths);
}

static bool is_telling(struct slice line)
{
    return slice_is(line, "# callgrind format") || slice_starts(line, "creator: callgrind-") ||
           slice_starts(line, "creator: xdebug ");
}

static bool is_events_line(struct slice line)
{
    return slice_starts(line, "events: ");
}

/* Every header line but `events:` is optional, so a file may have no telling line. */
static enum match probe(const struct head *head)
{
    return slice_holds(probe_find(head, is_events_line), "\nfn=") ? MATCH_CERTAIN : probe_for_line(head, is_telling);
}

const struct format format_callgrind = {
    .name = "callgrind",
    .summary = "Valgrind's callgrind and cachegrind, and Xdebug's profiler",
    .aliases = "cachegrind xdebug",
    .is_telling = is_telling,
    .probe = probe,
    .parse = parse,
};
