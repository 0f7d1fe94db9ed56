/* The Go runtime's debug=1 text, for heap, block, mutex, goroutine and other counting profiles:
 *
 *     heap profile: 58: 4571256 [269: 16366272] @ heap/1048576
 *     1: 352 [1: 352] @ 0x485ae5 0x6818a5
 *     #	0x6818a4	net/textproto.MIMEHeader.Set+0x384	net/textproto/header.go:22
 */
#include "collapse/formats/pprof/samples.h"

#include <math.h>

enum kind { UNKNOWN, COUNT, HEAP, CONTENTION };

/* In the order of the protobuf's columns. */
enum { ALLOC_OBJECTS, ALLOC_SPACE, INUSE_OBJECTS, INUSE_SPACE };
enum { CONTENTIONS, DELAY };

struct reader {
    struct sink *sink;
    enum kind kind;
    struct sample_types types;
    uint64_t rate; /* bytes between heap samples, or cycles in a second */
    bool in_record;
    bool has_addresses, has_names; /* in any record of this profile */
    bool has_weight;               /* the current record has a weight in some wanted metric */
    struct labels labels;
};

static enum kind kind_of(struct slice line)
{
    if (slice_starts(line, "heap profile: ") && slice_holds(line, "@ heap/"))
        return HEAP;
    if (slice_is(line, "--- contention:") || slice_is(line, "--- mutex:"))
        return CONTENTION;
    slice_take_word(&line);
    return slice_take(&line, " profile: total ") && slice_all(line, is_digit) ? COUNT : UNKNOWN;
}

static bool is_header(struct slice line)
{
    return kind_of(line) != UNKNOWN;
}

static bool is_not_digit(char c)
{
    return !is_digit(c);
}

/* Takes the next numbers, with whatever lies between them. */
static bool take_numbers(struct slice *text, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        slice_take_while(text, is_not_digit);
        if (!slice_to_u64(slice_take_while(text, is_digit), &numbers[i]))
            return false;
    }
    return true;
}

static void read_header(struct reader *reader, struct slice line)
{
    struct sink *sink = reader->sink;
    struct sample_types *types = &reader->types;
    reader->kind = kind_of(line);
    uint64_t totals[4] = {0};
    if (reader->kind == HEAP) {
        take_numbers(&line, totals, COUNT_OF(totals));
        pprof_add_type(sink, types, SLICE("alloc_objects"), SLICE("count"));
        pprof_add_type(sink, types, SLICE("alloc_space"), SLICE("bytes"));
        pprof_add_type(sink, types, SLICE("inuse_objects"), SLICE("count"));
        pprof_add_type(sink, types, SLICE("inuse_space"), SLICE("bytes"));
        slice_to_u64(slice_drop_while(&line, is_digit), &reader->rate);
        reader->rate /= 2; /* Go states twice its rate */
    } else if (reader->kind == CONTENTION) {
        pprof_add_type(sink, types, SLICE("contentions"), SLICE("count"));
        pprof_add_type(sink, types, SLICE("delay"), SLICE("nanoseconds"));
    } else {
        pprof_add_type(sink, types, slice_take_word(&line), SLICE("count"));
    }
    const bool has_weight[] = {
        [ALLOC_OBJECTS] = totals[2], [ALLOC_SPACE] = totals[3], [INUSE_OBJECTS] = totals[0], [INUSE_SPACE] = totals[1]};
    pprof_offer_types(sink, types, types->count - 1, reader->kind == HEAP ? has_weight : NULL);
}

static weight_t truncated(double value)
{
    return value < 0x1p100 ? (weight_t)value : ~(weight_t)0;
}

/* Estimates a record's true count or size from its sampled one. Go samples allocations by their bytes, so a small
 * object is seldom sampled, and each one that is stands for many. */
static weight_t heap_weight(const struct reader *reader, size_t type, const uint64_t *numbers)
{
    const uint64_t *pair = type >= INUSE_OBJECTS ? numbers : numbers + 2;
    uint64_t value = pair[type % 2];
    if (!pair[0] || !pair[1])
        return 0;
    if (reader->rate <= 1)
        return value;
    return truncated((double)value * (1 / (1 - exp(-((double)pair[1] / (double)pair[0]) / (double)reader->rate))));
}

static weight_t weight_of(const struct reader *reader, size_t type, const uint64_t *numbers)
{
    if (reader->kind == HEAP)
        return heap_weight(reader, type, numbers);
    if (reader->kind == COUNT)
        return numbers[0];
    return type == DELAY ? truncated((double)numbers[0] / ((double)reader->rate / 1e9)) : numbers[1];
}

static void end_record(struct reader *reader)
{
    struct sink *sink = reader->sink;
    pprof_push_labels_reversed(sink, &reader->labels);
    sink_reverse(sink, 0);
    if (reader->in_record)
        metric_columns_emit(&reader->types.columns, sink);
    sink_truncate(sink, 0);
    reader->in_record = false;
}

static bool is_record_byte(char c)
{
    return is_digit(c) || c == ' ' || c == ':' || c == '[' || c == ']';
}

static bool begin_record(struct reader *reader, struct slice line)
{
    uint64_t numbers[4] = {0};
    size_t count = reader->kind == HEAP ? 4 : reader->kind == CONTENTION ? 2 : 1;
    struct slice text = slice_take_while(&line, is_record_byte);
    if (!slice_take(&line, "@") || (line.size && !slice_starts(line, " 0x")) || !take_numbers(&text, numbers, count))
        return false;
    end_record(reader);
    reader->has_addresses |= line.size && !slice_is(slice_take_word(&line), "0x0");
    VEC_EACH(column, reader->types.columns) {
        if (reader->kind != CONTENTION || column->index != DELAY || reader->rate)
            column->weight = weight_of(reader, column->index, numbers);
        else if (column == reader->types.columns.items)
            return sink_fail(reader->sink, "there is no cycles/second line to turn cycles into time");
        else
            metric_column_skip_cell(column, reader->sink);
    }
    reader->has_weight = metric_columns_have_weight(&reader->types.columns);
    return reader->in_record = true;
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice address = slice_take_word(&line), name = SLICE("[unknown]");
    struct frame_details details = {0};
    if (slice_is(address, "0x0")) /* the threadcreate profile pads its stacks with zeros */
        return;
    if (slice_cut(slice_trim_left(line), "+0x", &name, &line)) {
        slice_take_while(&line, is_hex);
        file_line_parse(slice_trim_left(line), &details);
    }
    sink_push_text(sink, name);
    sink_describe_leaf(sink, &details);
}

/* Reads labels such as `{"handler":"/order", "tenant":"acme"}`. */
static void read_labels(struct reader *reader, struct slice text)
{
    for (struct slice key; slice_cut(text, "\"", NULL, &text) && slice_cut(text, "\":\"", &key, &text);)
        pprof_add_label(reader->sink, &reader->labels, key, slice_take_until(&text, '"'));
}

/* Reads what follows a `#`: a frame, a record's labels, or one of the statistics that end a heap profile. */
static bool read_comment(struct reader *reader, struct slice text)
{
    if (reader->in_record && slice_starts(text, "0x")) {
        reader->has_names = reader->has_names || slice_holds(text, "+0x");
        if (reader->has_weight)
            sink_push_line(reader->sink, text, read_frame);
        return true;
    }
    if (slice_take(&text, "labels: ")) {
        read_labels(reader, text);
        return true;
    }
    return reader->kind == HEAP &&
           (slice_is(text, "runtime.MemStats") || (slice_take_while(&text, is_word).size && slice_starts(text, " = ")));
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    if (slice_take(&line, "#"))
        return line_read_if(read_comment(reader, slice_trim_left(line)));
    if (is_digit(line.data[0]) && reader->kind && begin_record(reader, line))
        return LINE_READ;
    if (is_header(line)) {
        if (reader->kind)
            return LINE_OF_NEXT_DOCUMENT;
        read_header(reader, line);
        return LINE_READ;
    }
    if (reader->kind != CONTENTION)
        return LINE_STRAY;
    return line_read_if(slice_take(&line, "cycles/second=") ? slice_to_u64(line, &reader->rate)
                                                            : slice_starts(line, "sampling period="));
}

static void end_profile(void *context)
{
    struct reader *reader = context;
    end_record(reader);
    if (reader->has_addresses && !reader->has_names)
        sink_fail(reader->sink, "this profile holds addresses, not names; symbolize it with "
                                "`go tool pprof -proto PROGRAM FILE`, and pass the output");
    free(reader->types.columns.items);
    pprof_free_labels(&reader->labels);
    *reader = (struct reader){reader->sink};
}

static void parse(const void *plan, struct sink *sink)
{
    documents_read_lines(sink, &(struct reader){sink}, read_line, end_profile);
}

const struct format format_go_debug = {
    .name = "go-debug",
    .summary = "Go's debug=1 heap, block, mutex and goroutine profiles",
    .is_telling = is_header,
    .parse = parse,
    .finish = pprof_expect_labels,
    .family = &pprof_family,
};
