/* The output of `go tool pprof -raw`. Samples come before the locations that they name, so they wait, packed.
 *
 *     Samples:
 *     samples/count cpu/nanoseconds
 *               1   10000000: 1 2
 *     Locations
 *          1: 0x6de631 M=1 main.mix example.com/shop/main.go:41:0 s=41
 *                  main.round example.com/shop/main.go:42:0 s=42
 */
#include "collapse/formats/pprof/locations.h"
#include "collapse/formats/pprof/samples.h"
#include "collapse/tidy.h"
#include "core/cursor.h"

#include <inttypes.h>

enum part { PREAMBLE, TYPES, SAMPLES, LOCATIONS, MAPPINGS };

/* The items of the packed samples: a kind, under a number. */
enum item { LOCATION_ID, LABEL_FRAME, VALUE, NEGATIVE_VALUE, ITEM_BITS = 2 };

struct reader {
    struct sink *sink;
    enum part part;
    size_t column;
    struct buffer samples;
    bool keeps_sample;
    struct labels labels;
    struct locations locations;
    uint64_t mapping; /* of the last location */
    VEC(struct nameless {
        size_t frame;
        uint64_t mapping;
    })
    nameless;
    struct map mappings;
};

static bool is_start(struct slice line)
{
    return slice_is(line, "Samples:");
}

static enum match probe(const struct head *head)
{
    struct slice rest = probe_find(head, is_start);
    slice_take_line(&rest);
    return slice_holds(slice_take_line(&rest), "/") ? MATCH_CERTAIN : MATCH_NO;
}

static void read_types(struct reader *reader, struct slice line)
{
    sample_types types = {0};
    size_t usual = SIZE_MAX;
    for (struct slice word; (word = slice_take_word(&line)).size;) {
        struct slice type = word, unit = SLICE("");
        usual = slice_drop_suffix(&word, "[dflt]") ? types.count : usual;
        slice_cut_last(word, "/", &type, &unit);
        pprof_add_type(reader->sink, &types, type, unit);
    }
    reader->column = pprof_choose_type(reader->sink, &types, MIN(usual, types.count - 1));
    reader->part = SAMPLES;
}

static void pack(struct reader *reader, enum item item, uint64_t number)
{
    buffer_add_varint(&reader->samples, (weight_t)number << ITEM_BITS | item);
}

static void pack_labels(struct reader *reader)
{
    VEC_EACH(frame, reader->labels.frames)
        if (*frame && reader->keeps_sample)
            pack(reader, LABEL_FRAME, *frame);
    reader->labels.frames.count = 0;
}

/* `handler:[/order] tenant:[big corp]` */
static bool read_labels(struct reader *reader, struct slice line)
{
    for (struct slice key, value; reader->sink->options->labels.count && slice_cut(line, ":[", &key, &line);) {
        if (!slice_cut(line, "] ", &value, &line))
            value = slice_first(line, line.size - 1);
        pprof_add_label(reader->sink, &reader->labels, slice_trim(key), value);
    }
    return true;
}

static bool read_sample(struct reader *reader, struct slice line)
{
    if (slice_last(line) == ']')
        return read_labels(reader, line);
    struct slice values, word = {0};
    uint64_t number;
    pack_labels(reader);
    if (reader->column == SIZE_MAX)
        return true;
    if (!slice_cut(line, ":", &values, &line))
        return false;
    for (size_t column = 0; column <= reader->column; column++)
        word = slice_take_word(&values);
    enum item sign = slice_take(&word, "-") ? NEGATIVE_VALUE : VALUE;
    if (!slice_to_u64(word, &number))
        return false;
    if (!(reader->keeps_sample = number))
        return true;
    size_t start = reader->samples.size;
    for (pack(reader, sign, number); line.size; pack(reader, LOCATION_ID, number)) {
        if (!slice_to_u64(slice_take_word(&line), &number)) {
            reader->samples.size = start;
            return reader->keeps_sample = false;
        }
    }
    return reader->samples.size <= MAX_HELD_SIZE ||
           sink_fail(reader->sink, "the samples are past the limit of 1024 MiB");
}

/* `NAME FILE:LINE:COLUMN s=START(SYSTEM NAME)`. A name may hold spaces, and the file may be empty. */
static struct slice function_in(struct slice text)
{
    struct slice name = text, after = {0};
    for (struct slice rest = text; slice_cut(rest, " s=", &name, &after); rest = after) {
        name = slice_between(text.data, slice_end(name));
        if (is_digit(slice_last(name)) && is_digit(slice_at(after, 0))) {
            slice_drop_word(&name);
            slice_take_while(&after, is_digit);
            return name.size || !slice_take(&after, "(") ? name : slice_first(after, after.size - 1);
        }
    }
    return SLICE("");
}

static bool read_location(struct reader *reader, struct slice line)
{
    struct slice rest = line, first = slice_take_word(&rest);
    uint64_t id;
    if (slice_drop_suffix(&first, ":") && slice_to_u64(first, &id) && slice_starts(slice_take_word(&rest), "0x")) {
        locations_begin(&reader->locations, id);
        reader->mapping = 0;
        if (slice_take(&rest, " M="))
            slice_to_u64(slice_take_word(&rest), &reader->mapping);
        slice_take(&rest, " [F]");
        line = rest;
    } else if (!reader->locations.starts.count || !is_blank(line.data[0])) {
        return false;
    }
    struct slice name = function_in(slice_trim_left(line));
    if (!name.size)
        VEC_NEXT(reader->nameless) = (struct nameless){reader->locations.frames.count, reader->mapping};
    locations_add_frame(&reader->locations, name.size ? sink_name(reader->sink, name) : NO_NAME);
    return true;
}

/* `1: 0x400000/0x73e000/0x0 FILE BUILD-ID [FN]`, where an empty part still has its space */
static bool read_mapping(struct reader *reader, struct slice line)
{
    uint64_t id;
    if (!slice_to_u64(slice_trim(slice_take_until(&line, ':')), &id))
        return false;
    slice_take_word(&line);
    struct slice file = slice_from(line, 1), rest = file;
    if (slice_last(file) == ']' && slice_cut_last(file, " [", &rest, NULL))
        file = rest;
    if (slice_cut_last(file, " ", &rest, &line) && !slice_holds(line, "/") && !slice_holds(line, "."))
        file = rest;
    map_put(&reader->mappings, id, tidy_nameless_name(reader->sink, slice_trim(file)));
    return true;
}

static void emit_samples(struct reader *reader)
{
    struct sink *sink = reader->sink;
    VEC_EACH(nameless, reader->nameless) {
        name_id name = map_get(&reader->mappings, nameless->mapping);
        reader->locations.frames.items[nameless->frame] = name ? name : tidy_nameless_name(sink, SLICE(""));
    }
    pack(reader, VALUE, 0);
    weight_t value = 0;
    size_t labels_start = SIZE_MAX;
    for (struct cursor cursor = {buffer_slice(&reader->samples)}; cursor.rest.size && !sink->failed;) {
        weight_t packed = cursor_wide_varint(&cursor);
        uint64_t number = (uint64_t)(packed >> ITEM_BITS);
        enum item item = packed & ((1 << ITEM_BITS) - 1);
        if (item == LOCATION_ID && !locations_push(&reader->locations, number, sink)) {
            sink_fail(sink, "location %" PRIu64 " is not there; is the text cut off?", number);
        } else if (item == LABEL_FRAME) {
            labels_start = MIN(labels_start, sink->stack.count);
            sink_push(sink, (name_id)number);
        } else if (item != LOCATION_ID) {
            sink_reverse(sink, MIN(labels_start, sink->stack.count));
            sink_reverse(sink, 0);
            if (value)
                sink_emit_signed(sink, value >> ITEM_BITS, (value & 1) != 0);
            sink_truncate(sink, 0);
            value = packed;
            labels_start = SIZE_MAX;
        }
    }
}

static bool read_line(struct reader *reader, struct slice line)
{
    if (reader->part == PREAMBLE)
        reader->part = is_start(line) ? TYPES : PREAMBLE;
    else if (reader->part == TYPES)
        read_types(reader, line);
    else if (slice_is(line, "Locations") || slice_is(line, "Mappings"))
        reader->part = line.data[0] == 'L' ? LOCATIONS : MAPPINGS;
    else
        return (reader->part == SAMPLES     ? read_sample
                : reader->part == LOCATIONS ? read_location
                                            : read_mapping)(reader, line);
    return true;
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {.sink = sink};
    for (struct slice line; sink_line(sink, &line);)
        if (line.size && !read_line(&reader, line))
            sink_unreadable(sink);
    pack_labels(&reader);
    if (reader.part < LOCATIONS)
        sink_fail(sink, "the text ends before its Locations");
    emit_samples(&reader);
    buffer_free(&reader.samples);
    free(reader.labels.frames.items);
    free(reader.nameless.items);
    locations_free(&reader.locations);
    map_free(&reader.mappings);
}

const struct format format_pprof_raw = {
    .name = "pprof-raw",
    .summary = "go tool pprof -raw",
    .aliases = "go",
    .probe = probe,
    .parse = parse,
};
