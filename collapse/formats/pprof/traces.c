/* The output of `go tool pprof -traces`, also with -lines or -addresses:
 *
 *     -----------+-------------------------------------------------------
 *         tenant:  big corp
 *           10ms   main.mix (inline)
 *                  main.main
 */
#include "collapse/formats/pprof/samples.h"

enum { FRAME_COLUMN = 13 };
enum { HAS_ADDRESSES = 1, HAS_LINES = 2 };

struct layout {
    unsigned extras;
    char type[];
};

static bool is_rule(struct slice line)
{
    return slice_starts(line, "-----------+---");
}

static bool is_type(struct slice line)
{
    return slice_starts(line, "Type: ");
}

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_rule);
}

static bool take_address(struct slice *frame)
{
    struct slice rest = *frame;
    if (slice_take_while(&rest, is_hex).size != 16 || (rest.size && !slice_take(&rest, " ")))
        return false;
    *frame = rest;
    return true;
}

static bool drop_location(struct slice *frame)
{
    struct slice rest = *frame, location = slice_drop_word(&rest);
    if (!rest.size || !slice_drop_while(&location, is_digit).size || slice_last(location) != ':')
        return false;
    *frame = rest;
    return true;
}

/* One name can look as if it had an address or a location, but only an option gives them to all. */
static void *open_input(const struct head *head, struct input *input)
{
    struct slice type = probe_find(head, is_type), text = probe_find(head, is_rule), line;
    type = slice_from(slice_take_line(&type), strlen("Type: "));
    struct layout *layout = alloc_zeroed(1, sizeof *layout + type.size + 1);
    memcpy(layout->type, type.data, type.size);
    size_t frames = 0, addressed = 0, named = 0, located = 0;
    for (size_t budget = PROBE_LINES * 5; probe_line(&text, &line, &budget);) {
        if (slice_indent(line) < FRAME_COLUMN)
            continue;
        struct slice frame = pprof_drop_inline_mark(slice_trim_left(line));
        frames++;
        addressed += take_address(&frame);
        named += !is_one_of(slice_at(frame, 0), "[<");
        located += drop_location(&frame);
    }
    layout->extras =
        (addressed * 2 > frames ? HAS_ADDRESSES : 0) | (located && located * 10 >= named * 9 ? HAS_LINES : 0);
    return layout;
}

static bool starts_record(const void *layout, struct slice previous, struct slice line)
{
    return is_rule(line);
}

static void read_frame(struct sink *sink, struct slice line, unsigned extras)
{
    struct slice name = pprof_drop_inline_mark(slice_trim_left(line));
    if (extras & HAS_ADDRESSES)
        take_address(&name);
    if (extras & HAS_LINES && !sink->options->srcline)
        drop_location(&name);
    sink_push_text(sink, slice_is(name, "<unknown>") || !name.size ? SLICE("[unknown]") : name);
}

struct reader {
    const struct layout *layout;
    struct sink *sink;
    bool in_traces, in_sample;
    struct quantity value;
    enum dimension dimension; /* of the sink's metric */
    struct labels labels;
    size_t label_count;
};

static void end_sample(struct reader *reader)
{
    struct sink *sink = reader->sink;
    if (reader->in_sample && reader->value.number.digits) {
        if (!sink->metric.name || reader->value.dimension != reader->dimension)
            pprof_set_metric(sink, slice_of(reader->layout->type), reader->dimension = reader->value.dimension);
        sink_reverse(sink, reader->label_count);
        sink_emit_signed(sink, quantity_value(reader->value), reader->value.is_negative);
    }
    sink_truncate(sink, 0);
    reader->in_sample = false;
    reader->labels.frames.count = 0;
}

static void push_frame(struct reader *reader, struct slice line)
{
    if (reader->value.number.digits)
        sink_push_hashed(reader->sink, line, frame_cache_hash_ends(line), reader->layout->extras, read_frame);
}

static void read_line(struct reader *reader, struct slice line)
{
    struct slice rest = line, key, value;
    if (is_rule(line)) {
        end_sample(reader);
        reader->in_traces = true;
    } else if (reader->in_sample && slice_starts(line, "             ")) {
        push_frame(reader, line);
    } else if (!reader->in_traces || !line.size) {
        return;
    } else if (!reader->in_sample && quantity_parse(slice_take_word(&rest), false, &reader->value)) {
        reader->in_sample = true;
        pprof_push_labels(reader->sink, &reader->labels);
        reader->label_count = reader->sink->stack.count;
        push_frame(reader, rest);
    } else if (!reader->in_sample && slice_cut(line, ":  ", &key, &value)) {
        pprof_add_label(reader->sink, &reader->labels, slice_trim(key), value);
    } else {
        sink_unreadable(reader->sink);
    }
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {layout, sink};
    for (struct slice line; sink_line(sink, &line);)
        read_line(&reader, line);
    end_sample(&reader);
    free(reader.labels.frames.items);
}

const struct format format_pprof_traces = {
    .name = "pprof-traces",
    .summary = "go tool pprof -traces",
    .probe = probe,
    .open = open_input,
    .starts_record = starts_record,
    .parse = parse,
};
