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
    size_t column;
    uint64_t rate; /* bytes between heap samples, or cycles in a second */
    bool in_record;
    weight_t weight;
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

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_header);
}

static void read_header(struct reader *reader, struct slice line)
{
    struct sink *sink = reader->sink;
    sample_types types = {0};
    reader->kind = kind_of(line);
    if (reader->kind == HEAP) {
        pprof_add_type(sink, &types, SLICE("alloc_objects"), SLICE("count"));
        pprof_add_type(sink, &types, SLICE("alloc_space"), SLICE("bytes"));
        pprof_add_type(sink, &types, SLICE("inuse_objects"), SLICE("count"));
        pprof_add_type(sink, &types, SLICE("inuse_space"), SLICE("bytes"));
        slice_to_u64(slice_drop_while(&line, is_digit), &reader->rate);
        reader->rate /= 2; /* Go states twice its rate */
    } else if (reader->kind == CONTENTION) {
        pprof_add_type(sink, &types, SLICE("contentions"), SLICE("count"));
        pprof_add_type(sink, &types, SLICE("delay"), SLICE("nanoseconds"));
    } else {
        pprof_add_type(sink, &types, slice_take_word(&line), SLICE("count"));
    }
    reader->column = pprof_choose_type(sink, &types, types.count - 1);
}

static weight_t truncated(double value)
{
    return value < 0x1p100 ? (weight_t)value : ~(weight_t)0;
}

/* Small objects are seldom sampled, so each stands for many. */
static weight_t heap_weight(const struct reader *reader, const uint64_t *numbers)
{
    const uint64_t *pair = reader->column >= INUSE_OBJECTS ? numbers : numbers + 2;
    uint64_t value = pair[reader->column % 2];
    if (!pair[0] || !pair[1])
        return 0;
    if (reader->rate <= 1)
        return value;
    return truncated((double)value * (1 / (1 - exp(-((double)pair[1] / (double)pair[0]) / (double)reader->rate))));
}

static bool is_not_digit(char c)
{
    return !is_digit(c);
}

static bool begin_record(struct reader *reader, struct slice line)
{
    uint64_t numbers[4] = {0};
    struct slice text;
    if (!slice_cut(line, "@", &text, NULL))
        return false;
    for (size_t i = 0; i < (reader->kind == HEAP ? 4 : reader->kind == CONTENTION ? 2 : 1); i++) {
        slice_take_while(&text, is_not_digit);
        if (!slice_to_u64(slice_take_while(&text, is_digit), &numbers[i]))
            return false;
    }
    if (reader->kind == CONTENTION && reader->column == DELAY && !reader->rate)
        return sink_fail(reader->sink, "there is no cycles/second line to turn cycles into time");
    if (reader->kind == HEAP)
        reader->weight = heap_weight(reader, numbers);
    else if (reader->kind == COUNT)
        reader->weight = numbers[0];
    else
        reader->weight =
            reader->column == DELAY ? truncated((double)numbers[0] / ((double)reader->rate / 1e9)) : numbers[1];
    return reader->in_record = true;
}

static void end_record(struct reader *reader)
{
    struct sink *sink = reader->sink;
    size_t depth = sink->stack.count;
    pprof_push_labels(sink, &reader->labels);
    sink_reverse(sink, depth);
    if (reader->in_record)
        sink_emit_reversed(sink, reader->weight);
    sink_truncate(sink, 0);
    reader->in_record = false;
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice address = slice_take_word(&line), name = SLICE("[unknown]");
    slice_cut(slice_trim_left(line), "+0x", &name, NULL);
    if (!slice_is(address, "0x0")) /* threadcreate pads its stacks */
        sink_push_text(sink, name);
}

/* `{"handler":"/order", "tenant":"acme"}` */
static void read_labels(struct reader *reader, struct slice text)
{
    for (struct slice key; slice_cut(text, "\"", NULL, &text) && slice_cut(text, "\":\"", &key, &text);)
        pprof_add_label(reader->sink, &reader->labels, key, slice_take_until(&text, '"'));
}

static void read_line(struct reader *reader, struct slice line)
{
    if (slice_take(&line, "#")) {
        line = slice_trim_left(line);
        if (reader->in_record && reader->weight && slice_starts(line, "0x"))
            sink_push_line(reader->sink, line, read_frame);
        else if (slice_take(&line, "labels: "))
            read_labels(reader, line);
        return;
    }
    end_record(reader);
    if (is_digit(line.data[0]) && reader->kind && reader->column != SIZE_MAX && begin_record(reader, line))
        return;
    if (is_header(line))
        read_header(reader, line);
    else if (slice_take(&line, "cycles/second="))
        slice_to_u64(line, &reader->rate);
    else if (!slice_starts(line, "sampling period=") && reader->column != SIZE_MAX)
        sink_unreadable(reader->sink);
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {.sink = sink};
    for (struct slice line; sink_line(sink, &line);)
        if (line.size)
            read_line(&reader, line);
    end_record(&reader);
    free(reader.labels.frames.items);
}

const struct format format_go_debug = {
    .name = "go-debug",
    .summary = "Go's debug=1 heap, block, mutex and goroutine profiles",
    .probe = probe,
    .parse = parse,
};
