/* The output of `go tool pprof -traces`, also with -lines or -addresses:
 *
 *     -----------+-------------------------------------------------------
 *         tenant:  big corp
 *           10ms   main.mix (inline)
 *                  main.main
 */
#include "collapse/formats/pprof/samples.h"

enum { VALUE_WIDTH = 10, FRAME_COLUMN = 13 };
enum { HAS_ADDRESSES = 1, HAS_LINES = 2 };

struct plan {
    unsigned extras;
    unsigned first_extras; /* the same, judged by the first sample alone */
    char type[];
};

static bool is_rule(struct slice line)
{
    return slice_starts(line, "-----------+---");
}

/* A frame is indented to FRAME_COLUMN. A line of `^` or `~` there is Python underlining code in a traceback. */
static bool is_frame(struct slice line)
{
    return slice_starts(line, "             ") && !is_one_of(slice_at(line, FRAME_COLUMN), " ^~");
}

/* Takes the value from a sample's first line, which leaves the frame. */
static bool take_value(struct slice *line, struct quantity *value)
{
    struct slice rest = *line, word = slice_take_word(&rest);
    if (line->size - rest.size < VALUE_WIDTH || !slice_starts(rest, "   ") || !quantity_parse(word, false, value))
        return false;
    *line = rest;
    return true;
}

static bool take_address(struct slice *frame)
{
    struct slice rest = *frame;
    if (slice_take_while(&rest, is_hex).size != 16 || (rest.size && !slice_take(&rest, " ")))
        return false;
    *frame = rest;
    return true;
}

/* Finds out whether the report at the start of `text` was made with -addresses or -lines, by its first samples. One
 * name can merely look as if it had an address or a location, so most of the frames must have one. */
static unsigned find_extras(struct slice text, size_t most_samples)
{
    size_t samples = 0, frames = 0, addressed = 0, named = 0, located = 0;
    for (size_t budget = 1000; text.size && budget; budget--) {
        struct slice line = slice_take_line(&text), type;
        struct quantity value;
        if (frames && ((is_rule(line) && ++samples == most_samples) || pprof_read_type_line(line, &type)))
            break;
        if (!is_frame(line) && !take_value(&line, &value))
            continue;
        struct slice frame = slice_trim_left(line);
        pprof_drop_inline_mark(&frame);
        frames++;
        addressed += take_address(&frame);
        named += !is_one_of(slice_at(frame, 0), "[<");
        located += pprof_drop_location(&frame, &(struct frame_details){0});
    }
    return (addressed * 2 > frames ? HAS_ADDRESSES : 0) | (located && located * 10 >= named * 9 ? HAS_LINES : 0);
}

static void *open_input(const struct head *head, struct sink *sink)
{
    struct slice type = SLICE(""), text = head->text;
    for (struct slice line, named; text.size && !is_rule(line = slice_take_line(&text));)
        type = pprof_read_type_line(line, &named) ? named : type;
    struct plan *plan = alloc_zeroed(1, sizeof *plan + type.size + 1);
    memcpy(plan->type, type.data, type.size);
    plan->extras = find_extras(text, SIZE_MAX);
    plan->first_extras = find_extras(text, 1);
    return plan;
}

/* A record starts at a rule only if a frame comes before it, so that a report's preamble stays with its first
 * sample. */
static bool starts_record(const void *plan, struct slice previous, struct slice line)
{
    struct quantity value;
    return is_rule(line) && (is_frame(previous) || take_value(&previous, &value));
}

static void read_frame(struct sink *sink, struct slice line, unsigned extras)
{
    struct slice name = slice_trim_left(line);
    struct frame_details details = {.kind = pprof_drop_inline_mark(&name)};
    if (extras & HAS_ADDRESSES)
        take_address(&name);
    if (extras & HAS_LINES)
        pprof_drop_location(&name, &details);
    sink_push_text(sink, slice_is(name, "<unknown>") || !name.size ? SLICE("[unknown]") : name);
    sink_describe_leaf(sink, &details);
}

struct reader {
    const struct plan *plan;
    struct sink *sink;
    bool in_traces, in_sample;
    struct quantity value;
    enum dimension dimension; /* the dimension of the sink's current metric */
    struct labels labels;
    size_t label_count;
    bool has_preamble, has_other_type; /* these are about the lines since the last sample */
};

static void end_sample(struct reader *reader)
{
    struct sink *sink = reader->sink;
    if (reader->in_sample && reader->value.number.digits) {
        if (!sink->metric.name || reader->value.dimension != reader->dimension)
            pprof_set_metric(sink, slice_of(reader->plan->type), reader->dimension = reader->value.dimension);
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
        sink_push_hashed(reader->sink, line, frame_cache_hash_ends(line), reader->plan->extras, read_frame);
}

/* All blocks are read in parallel with the plan of the first report. So a second report in the same input must have the
 * same sample type and options. */
static void check_joined_report(struct reader *reader)
{
    struct sink *sink = reader->sink;
    struct slice rest = sink_rest_of_block(sink);
    if (reader->has_other_type || (rest.size && find_extras(rest, 1) != reader->plan->first_extras))
        sink_fail(sink, "a report of another sample type, or made with other options, begins here; "
                        "pass the two as separate inputs");
}

/* `    tenant:  big corp`, with the key padded on its left. */
static bool read_label(struct slice line, struct slice *key, struct slice *value)
{
    if (!slice_cut(line, ":  ", key, value) || key->size < VALUE_WIDTH)
        return false;
    bool fits = key->size == VALUE_WIDTH || !slice_find_byte(*key, ' ');
    *key = slice_trim(*key);
    return fits;
}

static void read_line(struct reader *reader, struct slice line)
{
    struct slice key, value;
    bool awaits_sample = reader->in_traces && !reader->in_sample;
    if (reader->in_sample && is_frame(line)) {
        push_frame(reader, line);
    } else if (is_rule(line)) {
        end_sample(reader);
        if (reader->has_preamble)
            check_joined_report(reader);
        reader->in_traces = true;
        reader->has_preamble = false;
    } else if (awaits_sample && take_value(&line, &reader->value)) {
        reader->in_sample = true;
        reader->has_preamble = false;
        pprof_push_labels(reader->sink, &reader->labels);
        reader->label_count = reader->sink->stack.count;
        push_frame(reader, line);
    } else if (awaits_sample && read_label(line, &key, &value)) {
        pprof_add_label(reader->sink, &reader->labels, key, value);
    } else if (!reader->in_sample && pprof_read_type_line(line, &value)) {
        reader->has_preamble = true;
        reader->has_other_type = !slice_is(value, reader->plan->type);
    } else if (line.size && !pprof_is_preamble(line)) {
        sink_unreadable(reader->sink);
    }
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {plan, sink};
    for (struct slice line; sink_line(sink, &line);)
        read_line(&reader, line);
    end_sample(&reader);
    if (reader.has_preamble) /* its first rule may be in the next block */
        check_joined_report(&reader);
    pprof_free_labels(&reader.labels);
}

const struct format format_pprof_traces = {
    .name = "pprof-traces",
    .summary = "go tool pprof -traces",
    .is_telling = is_rule,
    .open = open_input,
    .starts_record = starts_record,
    .parse = parse,
    .finish = pprof_expect_labels,
    .family = &pprof_family,
};
