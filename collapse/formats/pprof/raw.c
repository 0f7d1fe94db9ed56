/* The output of `go tool pprof -raw`. Samples come before the locations that they name, so they wait.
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

#include <inttypes.h>

enum part { PREAMBLE, TYPES, SAMPLES, LOCATIONS, MAPPINGS };

/* Its locations and then its labels are next in the reader's `items`. */
struct sample {
    uint64_t value;
    uint32_t location_count, label_count;
    bool is_negative;
};

struct reader {
    struct sink *sink;
    enum part part;
    size_t column;
    VEC(struct sample) samples;
    VEC(uint32_t) items;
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

static void keep_labels(struct reader *reader)
{
    VEC_EACH(frame, reader->labels.frames) {
        if (*frame && reader->keeps_sample) {
            VEC_NEXT(reader->items) = *frame;
            VEC_LAST(reader->samples).label_count++;
        }
    }
    reader->labels.frames.count = 0;
}

/* Most of the text is these, so the loop has no branch that depends on their lengths. */
static bool read_ids(struct reader *reader, struct slice text)
{
    VEC_RESERVE(reader->items, reader->items.count + text.size / 2 + 2);
    uint32_t *next = reader->items.items + reader->items.count;
    uint64_t id = 0, all_bits = 0;
    bool is_clean = true;
    for (size_t at = 0; at < text.size; at++) {
        bool is_space = text.data[at] == ' ';
        unsigned digit = (unsigned)(text.data[at] - '0');
        is_clean &= is_space | (digit < 10);
        *next = (uint32_t)id;
        next += is_space & (id > 0);
        all_bits |= id = (id * 10 + digit) * !is_space;
    }
    *next = (uint32_t)id;
    if (!is_clean || all_bits > UINT32_MAX)
        return false;
    reader->items.count = (size_t)(next - reader->items.items) + (id > 0);
    return true;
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
    keep_labels(reader);
    if (reader->column == SIZE_MAX)
        return true;
    if (!slice_cut(line, ":", &values, &line))
        return false;
    for (size_t column = 0; column <= reader->column; column++)
        word = slice_take_word(&values);
    bool is_negative = slice_take(&word, "-");
    size_t start = reader->items.count;
    reader->keeps_sample = false;
    if (!slice_to_u64(word, &number) || (number && !read_ids(reader, line)))
        return false;
    if ((reader->keeps_sample = number))
        VEC_NEXT(reader->samples) = (struct sample){number, (uint32_t)(reader->items.count - start), 0, is_negative};
    return reader->items.count * sizeof(uint32_t) + reader->samples.count * sizeof(struct sample) <= MAX_HELD_SIZE ||
           sink_fail(reader->sink, "the samples must be held in memory, and are past the limit of %d MiB",
                     MAX_HELD_SIZE >> 20);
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
    const uint32_t *items = reader->items.items;
    VEC_EACH(sample, reader->samples) {
        sink_truncate(sink, 0);
        for (size_t i = 0; i < sample->label_count; i++)
            sink_push(sink, items[sample->location_count + i]);
        for (size_t i = 0; i < sample->location_count && !sink->failed; i++)
            if (!locations_push(&reader->locations, items[i], sink))
                sink_fail(sink, "location %" PRIu32 " is not there; is the text cut off?", items[i]);
        sink_reverse(sink, sample->label_count);
        sink_emit_signed(sink, sample->value, sample->is_negative);
        items += sample->location_count + sample->label_count;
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
    keep_labels(&reader);
    if (reader.part < LOCATIONS)
        sink_fail(sink, "the text ends before its Locations");
    emit_samples(&reader);
    free(reader.samples.items);
    free(reader.items.items);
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
