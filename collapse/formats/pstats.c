/* The files of Python's cProfile, profile and pstats: one dictionary, written by the marshal module.
 *
 *     {(file, line, name): (primitive calls, calls, own seconds, total seconds, callers)}
 *
 * `callers` maps the same kind of key to those four numbers, for the calls from that function. The profile module gives
 * only the number of calls there.
 */
#include "collapse/reader.h"
#include "collapse/shapes/call_graph.h"
#include "core/cursor.h"

/* A type byte with this bit set enters its value in a table, for later references to it. */
enum { REMEMBER = 0x80, TYPE_MASK = 0x7F };

#define END_OF_DICTIONARY "0"

struct value {
    enum { INVALID, NUMBER, TEXT, FUNCTION, CALLS } kind;
    uint32_t id;            /* for TEXT, its name in `texts`; for FUNCTION, its function_id */
    double number, seconds; /* for CALLS, how many there were and their total time */
};

struct reader {
    struct sink *sink;
    struct cursor cursor;
    VEC(struct value) remembered; /* the first is a spare, for values that are not remembered */
    struct names *texts;
    struct call_graph graph;
};

static uint64_t read_little_endian(struct reader *reader, size_t size)
{
    struct slice bytes = cursor_bytes(&reader->cursor, size);
    uint64_t number = 0;
    while (bytes.size)
        number = number << 8 | (unsigned char)bytes.data[--bytes.size];
    return number;
}

static int next_type(const struct reader *reader)
{
    return slice_at(reader->cursor.rest, 0) & TYPE_MASK;
}

/* Takes the type byte. Returns the index in `remembered` at which the caller must store the value. */
static size_t begin_value(struct reader *reader)
{
    if (!(read_little_endian(reader, 1) & REMEMBER))
        return 0;
    VEC_NEXT(reader->remembered) = (struct value){INVALID};
    return reader->remembered.count - 1;
}

/* Reads marshal's long integer, which has digits of 15 bits. Only a count of calls past 31 bits needs one. */
static struct value read_long(struct reader *reader)
{
    int64_t signed_count = (int32_t)read_little_endian(reader, 4);
    double number = 0, scale = signed_count < 0 ? -1 : 1;
    for (int64_t left = llabs(signed_count); left && !reader->cursor.overrun; left--) {
        number += (double)read_little_endian(reader, 2) * scale;
        scale *= 1 << 15;
    }
    return (struct value){NUMBER, .number = number};
}

/* marshal's type `r` refers to a remembered value, `i` and `l` are integers, `g` is a double, and the rest are kinds of
 * text. */
static struct value read_scalar(struct reader *reader)
{
    int type = next_type(reader);
    size_t place = begin_value(reader);
    struct value value = {INVALID};
    if (type == 'r') {
        uint64_t index = read_little_endian(reader, 4) + 1;
        if (index < reader->remembered.count)
            value = reader->remembered.items[index];
    } else if (type == 'i') {
        value = (struct value){NUMBER, .number = (int32_t)read_little_endian(reader, 4)};
    } else if (type == 'l') {
        value = read_long(reader);
    } else if (type == 'g') {
        uint64_t bits = read_little_endian(reader, 8);
        value.kind = NUMBER;
        memcpy(&value.number, &bits, sizeof bits);
    } else if (is_one_of((char)type, "zZaAuts")) {
        uint64_t size = read_little_endian(reader, type == 'z' || type == 'Z' ? 1 : 4);
        value = (struct value){TEXT, names_intern(reader->texts, cursor_bytes(&reader->cursor, size))};
    }
    return reader->remembered.items[place] = value;
}

static bool read_numbers(struct reader *reader, double numbers[4])
{
    for (size_t i = 0; i < 4; i++) {
        struct value value = read_scalar(reader);
        if (value.kind != NUMBER)
            return false;
        numbers[i] = value.number;
    }
    return true;
}

/* Names a frame like `scan (demo.py:8)`, since names such as `__init__` say little alone. A built-in function has `~`
 * or nothing for its file. */
static frame_id function_frame(struct sink *sink, struct slice file, uint32_t line, struct slice name)
{
    struct slice before_address;
    /* Any address is dropped from a built-in's name, because it differs between runs. */
    if (slice_is(file, "~") || !file.size)
        return slice_cut_last(name, " at 0x", &before_address, NULL)
                   ? sink_name_printf(sink, "%.*s>", SLICE_ARG(before_address))
                   : sink_name(sink, name);
    buffer_set(&sink->text, name);
    buffer_printf(&sink->text, " (%.*s:%u)", SLICE_ARG(slice_basename(file)), (unsigned)line);
    return sink_describe(sink, sink_name(sink, buffer_slice(&sink->text)),
                         &(struct frame_details){.function = name, .file = file, .line = line});
}

/* Takes the start of a tuple and returns its length. If no tuple comes next, it takes nothing and returns 0. */
static uint64_t begin_tuple(struct reader *reader, size_t *place)
{
    int type = next_type(reader);
    if (type != '(' && type != ')')
        return 0;
    *place = begin_value(reader);
    return read_little_endian(reader, type == ')' ? 1 : 4);
}

/* What is left to skip of one nested value: first this many values, and then this many bytes. */
struct pending {
    uint64_t values, bytes;
};

/* Skips a code object, and returns the name `<script>` for it. `python -m profile` uses the script's whole code object
 * as the name of its outermost entry. It has to be walked, because later entries refer to texts within it. Its fields
 * are those of Python 3.8 to 3.10, or of 3.11 and later. */
static struct value read_code(struct reader *reader)
{
    enum { OLD_COUNTS_SIZE = 24, NEW_COUNTS_SIZE = 20, VALUES_BEFORE_LINE = 8, LINE_SIZE = 4 };
    bool is_new = (slice_at(reader->cursor.rest, 1 + NEW_COUNTS_SIZE) & TYPE_MASK) == 's';
    struct value name = {TEXT, names_intern(reader->texts, SLICE("<script>"))};
    VEC(struct pending) stack = {0};
    VEC_NEXT(stack) = (struct pending){1};
    while (stack.count && !reader->cursor.overrun) {
        struct pending *top = &stack.items[stack.count - 1];
        if (!top->values) {
            cursor_bytes(&reader->cursor, stack.items[--stack.count].bytes);
            continue;
        }
        top->values--;
        int type = next_type(reader);
        if (!is_one_of((char)type, "c()>:y")) {
            read_scalar(reader);
            continue;
        }
        size_t place = begin_value(reader);
        struct pending inner = {.bytes = type == 'y' ? 2 * sizeof(double) : 0}; /* a complex number */
        if (type == 'c') {
            reader->remembered.items[place] = name;
            cursor_bytes(&reader->cursor, is_new ? NEW_COUNTS_SIZE : OLD_COUNTS_SIZE);
            VEC_NEXT(stack) = (struct pending){is_new ? 2 : 1};
            inner = (struct pending){VALUES_BEFORE_LINE, LINE_SIZE};
        } else if (type != 'y') { /* a slice, a tuple or a set */
            inner.values = type == ':' ? 3 : read_little_endian(reader, type == ')' ? 1 : 4);
        }
        VEC_NEXT(stack) = inner;
    }
    free(stack.items);
    return name;
}

static struct value read_function(struct reader *reader)
{
    struct value file = read_scalar(reader), line = read_scalar(reader);
    struct value name = next_type(reader) == 'c' ? read_code(reader) : read_scalar(reader);
    if (file.kind != TEXT || line.kind != NUMBER || name.kind != TEXT)
        return (struct value){INVALID};
    uint32_t key[] = {file.id, line.number > 0 && line.number <= UINT32_MAX ? (uint32_t)line.number : 0, name.id};
    function_id id = call_graph_function(&reader->graph, (struct slice){(const char *)key, sizeof key});
    struct function *function = &reader->graph.functions.items[id];
    if (!function->name)
        function->name = function_frame(reader->sink, names_text(reader->texts, file.id), key[1],
                                        names_text(reader->texts, name.id));
    return (struct value){FUNCTION, id};
}

/* A scalar, or a tuple of them. */
static struct value read_value(struct reader *reader)
{
    size_t place = 0;
    uint64_t length = begin_tuple(reader, &place);
    if (!length)
        return read_scalar(reader);
    struct value value = {INVALID};
    double numbers[4];
    if (length == 3)
        value = read_function(reader);
    else if (length == 4 && read_numbers(reader, numbers))
        value = (struct value){CALLS, .number = numbers[0], .seconds = numbers[3]};
    return reader->remembered.items[place] = value;
}

static bool begin_dictionary(struct reader *reader)
{
    bool is_dictionary = next_type(reader) == '{';
    begin_value(reader);
    return is_dictionary;
}

/* The profile module's correction for its own overhead can make a time negative. */
static weight_t microseconds(double seconds)
{
    return seconds > 0 ? (weight_t)(MIN(seconds, 1e15) * 1e6 + 0.5) : 0;
}

static bool read_entry(struct reader *reader)
{
    enum { PRIMITIVE_CALLS, ALL_CALLS, OWN_SECONDS, TOTAL_SECONDS };
    struct value function = read_value(reader);
    size_t place;
    double numbers[4];
    if (function.kind != FUNCTION || begin_tuple(reader, &place) != 5 || !read_numbers(reader, numbers) ||
        !begin_dictionary(reader))
        return false;
    if (!call_graph_add_self(&reader->graph, function.id, microseconds(numbers[OWN_SECONDS])))
        return sink_fail(reader->sink, "overflow: the total time is past 64 bits");
    double seconds_per_call = numbers[TOTAL_SECONDS] / MAX(numbers[PRIMITIVE_CALLS], 1);
    double outside_calls = numbers[ALL_CALLS];
    while (!slice_take(&reader->cursor.rest, END_OF_DICTIONARY)) {
        struct value caller = read_value(reader), calls = read_value(reader);
        if (caller.kind != FUNCTION || (calls.kind != CALLS && calls.kind != NUMBER))
            return false;
        outside_calls -= calls.number;
        double seconds = calls.kind == CALLS ? calls.seconds : calls.number * seconds_per_call;
        /* Add 1, so that a call whose time rounds to nothing still links its caller and callee. */
        call_graph_add_arc(&reader->graph, caller.id, function.id, SEEN_FROM_CALLEE, microseconds(seconds) + 1);
    }
    if (outside_calls > 0)
        call_graph_add_arc(&reader->graph, OUTSIDE_CALLER, function.id, SEEN_FROM_CALLEE,
                           microseconds(outside_calls * seconds_per_call) + 1);
    return true;
}

static void read_profile(struct sink *sink, struct slice *rest, size_t input_size)
{
    struct reader reader = {sink, {*rest}, .texts = names_new()};
    VEC_EXTEND(reader.remembered, 1);
    call_graph_init(&reader.graph);
    bool is_valid = begin_dictionary(&reader);
    while (is_valid && !slice_take(&reader.cursor.rest, END_OF_DICTIONARY))
        is_valid = read_entry(&reader);
    *rest = reader.cursor.rest;
    /* Where calls recurse, as imports do, Python's times for the arcs do not add up. */
    call_graph_drop_back_arcs(&reader.graph);
    call_graph_balance(&reader.graph);
    if (is_valid)
        call_graph_emit(&reader.graph, sink);
    else if (reader.cursor.overrun)
        sink_fail(sink, "the pstats file is cut off");
    else
        sink_fail(sink, "the pstats file is corrupt before byte %zu", input_size - rest->size);
    call_graph_free(&reader.graph);
    names_free(reader.texts);
    free(reader.remembered.items);
}

static void parse(const void *plan, struct sink *sink)
{
    struct slice input = sink_whole_source(sink);
    sink->metric = sink_metric(sink, SLICE("time"), SLICE("microseconds"));
    for (struct slice rest = input; rest.size && !sink->failed;)
        read_profile(sink, &rest, input.size);
}

/* A file starts with a dictionary whose first key is a tuple of three. */
static enum match probe(const struct head *head)
{
    int tuple = slice_at(head->bytes, 1) & TYPE_MASK;
    bool is_match = (slice_at(head->bytes, 0) & TYPE_MASK) == '{' && (tuple == '(' || tuple == ')') &&
                    slice_at(head->bytes, 2) == 3;
    return is_match ? MATCH_CERTAIN : MATCH_NO;
}

const struct format format_pstats = {
    .name = "pstats",
    .summary = "Python's cProfile, profile and pstats files",
    .aliases = "cprofile",
    .probe = probe,
    .parse = parse,
};
