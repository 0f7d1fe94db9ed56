/* The output of `go tool pprof -raw`. Samples come before the locations that they name, so they are held until the end.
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

/* A sample that is being held. Its location ids and then its label frames follow those of the previous sample in the
 * reader's `items`. Its values are likewise in `values`. */
struct listed_sample {
    uint32_t location_count, label_count;
};

struct reader {
    struct sink *sink;
    enum part part;

    /* The default metric depends on which types have any weight. So the types are offered only once the usual one shows
     * a weight, or the samples end. Until then every sample is kept. */
    struct sample_types types;
    size_t usual_type;
    bool has_offered;
    bool *has_weight;
    VEC(struct sample_value) values;

    VEC(struct listed_sample) samples;
    VEC(uint32_t) items;
    bool keeps_sample;
    struct labels labels;
    struct locations locations;
    VEC(uint64_t) location_mappings; /* the id of each location's mapping */
    struct map mappings;             /* from ids to their files' names */
};

static bool is_start(struct slice line)
{
    return slice_is(line, "Samples:");
}

static bool is_telling(struct slice line)
{
    return is_start(line) || slice_starts(line, "PeriodType:");
}

/* Reads a line such as `samples/count cpu/nanoseconds`. */
static bool read_types(struct reader *reader, struct slice line)
{
    for (struct slice rest = line, word; (word = slice_take_word(&rest)).size;)
        if (!slice_holds(word, "/") || slice_holds(word, ":"))
            return false;
    size_t usual = SIZE_MAX;
    for (struct slice word; (word = slice_take_word(&line)).size;) {
        struct slice type = word, unit = SLICE("");
        usual = slice_drop_suffix(&word, "[dflt]") ? reader->types.count : usual;
        slice_cut_last(word, "/", &type, &unit);
        pprof_add_type(reader->sink, &reader->types, type, unit);
    }
    reader->usual_type = MIN(usual, reader->types.count - 1);
    reader->has_weight = NEW_ARRAY(bool, reader->types.count);
    reader->part = SAMPLES;
    return true;
}

static void offer_types(struct reader *reader)
{
    pprof_offer_types(reader->sink, &reader->types, reader->usual_type, reader->has_weight);
    reader->has_offered = true;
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

/* Appends a sample's location ids to `items`. Most of the input is such ids, so for speed the loop has no branch that
 * depends on their lengths. */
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

/* Reads labels such as `handler:[/order] tenant:[big corp]`. */
static bool read_labels(struct reader *reader, struct slice line)
{
    for (struct slice key, value; pprof_wanted_labels(reader->sink)->count && slice_cut(line, ":[", &key, &line);) {
        if (!slice_cut(line, "] ", &value, &line))
            value = slice_first(line, line.size - 1);
        pprof_add_label(reader->sink, &reader->labels, slice_trim(key), value);
    }
    return true;
}

/* Reads one value for each type into the spare room at the end of `values`, and returns them. The caller keeps them by
 * raising the count. Returns NULL if the text is anything else. */
static const struct sample_value *read_values(struct reader *reader, struct slice text)
{
    VEC_RESERVE(reader->values, reader->values.count + reader->types.count);
    struct sample_value *values = reader->values.items + reader->values.count;
    for (size_t i = 0; i < reader->types.count; i++) {
        struct slice word = slice_take_word(&text);
        values[i].is_negative = slice_take(&word, "-");
        if (!slice_to_u64(word, &values[i].size))
            return NULL;
    }
    return text.size ? NULL : values;
}

static enum line_kind read_sample(struct reader *reader, struct slice line)
{
    enum { VALUE_WIDTH = 10 };
    if (slice_last(line) == ']')
        return line_read_if(slice_indent(line) >= VALUE_WIDTH && slice_holds(line, ":[") && read_labels(reader, line));
    struct slice text, ids;
    if (!slice_cut(line, ":", &text, &ids) || (ids.size && ids.data[0] != ' ') ||
        (text.size < VALUE_WIDTH && !is_blank(line.data[0])))
        return LINE_STRAY;
    const struct sample_value *values = read_values(reader, text);
    if (!values)
        return LINE_STRAY;
    bool keeps = !reader->has_offered || pprof_weigh(&reader->types, values);
    if (!keeps && ids.size && !is_digit(slice_at(ids, 1)))
        return LINE_STRAY;
    keep_labels(reader);
    size_t start = reader->items.count;
    if (keeps && !read_ids(reader, ids))
        return LINE_DAMAGED;
    if ((reader->keeps_sample = keeps)) {
        VEC_NEXT(reader->samples) = (struct listed_sample){(uint32_t)(reader->items.count - start)};
        reader->values.count += reader->types.count;
    }
    if (!reader->has_offered) {
        for (size_t i = 0; i < reader->types.count; i++)
            reader->has_weight[i] |= values[i].size != 0;
        if (reader->has_weight[reader->usual_type])
            offer_types(reader);
    }
    if (reader->items.count * sizeof(uint32_t) + reader->samples.count * sizeof(struct listed_sample) +
            reader->values.count * sizeof(struct sample_value) >
        MAX_HELD_SIZE)
        sink_fail(reader->sink, "the samples must be held in memory, and are past the limit of %d MiB",
                  MAX_HELD_SIZE >> 20);
    return LINE_READ;
}

/* `NAME FILE:LINE:COLUMN s=START(SYSTEM NAME)`. A name may hold spaces, the file may be empty, and the system name is
 * there only if it differs. False for any other text. */
static bool read_function(struct slice text, struct slice *name, struct slice *system_name, struct slice *location)
{
    struct slice before, after = {0};
    for (struct slice rest = text; slice_cut(rest, " s=", &before, &after); rest = after) {
        before = slice_between(text.data, slice_end(before));
        if (is_digit(slice_last(before)) && slice_take_while(&after, is_digit).size) {
            *location = slice_drop_word(&before);
            *name = before;
            *system_name = slice_take(&after, "(") ? slice_first(after, after.size - 1) : before;
            return true;
        }
    }
    return false;
}

static bool read_location(struct reader *reader, struct slice line)
{
    struct slice rest = line, first = slice_take_word(&rest);
    struct slice name = {0}, system_name = {0}, location = {0};
    uint64_t id;
    if (slice_drop_suffix(&first, ":") && slice_to_u64(first, &id) && slice_starts(slice_take_word(&rest), "0x")) {
        locations_begin(&reader->locations, id);
        VEC_NEXT(reader->location_mappings) = 0;
        if (slice_take(&rest, " M="))
            slice_to_u64(slice_take_word(&rest), &VEC_LAST(reader->location_mappings));
        slice_take(&rest, " [F]");
        read_function(slice_trim_left(rest), &name, &system_name, &location);
    } else if (!reader->locations.starts.count || !is_blank(line.data[0]) ||
               !(read_function(slice_trim_left(line), &name, &system_name, &location) || slice_is(first, "??"))) {
        return false;
    }
    frame_id frame = NO_NAME; /* a frame with no name is named after its mapping, once that is known */
    if (name.size || system_name.size)
        frame = pprof_function_name(reader->sink, name, system_name);
    if (frame && sink_wants_details(reader->sink)) {
        struct frame_details details = {0};
        file_line_parse(location, &details);
        frame = sink_describe(reader->sink, frame, &details);
    }
    locations_add_frame(&reader->locations, frame);
    return true;
}

/* Reads `1: 0x400000/0x73e000/0x0 FILE BUILD-ID [FN]`. A part that is empty still has its space. */
static bool read_mapping(struct reader *reader, struct slice line)
{
    uint64_t id;
    if (!slice_to_u64(slice_trim(slice_take_until(&line, ':')), &id) || !slice_holds(slice_take_word(&line), "/0x"))
        return false;
    struct slice file = slice_from(line, 1), rest = file;
    if (slice_last(file) == ']' && slice_cut_last(file, " [", &rest, NULL))
        file = rest;
    if (slice_cut_last(file, " ", &rest, &line) && !slice_holds(line, "/") && !slice_holds(line, "."))
        file = rest;
    if (slice_trim(file).size)
        map_put(&reader->mappings, id, sink_name(reader->sink, slice_trim(file)));
    return true;
}

static void apply_mappings(struct reader *reader)
{
    struct sink *sink = reader->sink;
    struct locations *locations = &reader->locations;
    for (size_t i = 0; i < locations->starts.count; i++) {
        name_id module = map_get(&reader->mappings, reader->location_mappings.items[i]);
        for (size_t at = locations->starts.items[i]; at < locations_end_of(locations, i); at++)
            if (!locations->frames.items[at])
                locations->frames.items[at] = tidy_nameless_name(sink, module ? sink_text(sink, module) : SLICE(""));
        locations_describe(locations, i, sink, module);
    }
}

static void emit_samples(struct reader *reader)
{
    struct sink *sink = reader->sink;
    apply_mappings(reader);
    const struct sample_value *values = reader->values.items;
    const uint32_t *items = reader->items.items;
    VEC_EACH(sample, reader->samples) {
        sink_truncate(sink, 0);
        for (size_t i = 0; i < sample->label_count; i++)
            sink_push(sink, items[sample->location_count + i]);
        for (size_t i = 0; i < sample->location_count && !sink->failed; i++)
            if (!locations_push(&reader->locations, items[i], sink))
                sink_fail(sink, "location %" PRIu32 " is not there; is the text cut off?", items[i]);
        sink_reverse(sink, sample->label_count);
        if (pprof_weigh(&reader->types, values))
            metric_columns_emit(&reader->types.columns, sink);
        values += reader->types.count;
        items += sample->location_count + sample->label_count;
    }
}

static enum line_kind read_in_part(struct reader *reader, struct slice line)
{
    switch (reader->part) {
    case TYPES:
        return line_read_if(read_types(reader, line));
    case SAMPLES:
        return read_sample(reader, line);
    case LOCATIONS:
        return line_read_if(read_location(reader, line));
    case MAPPINGS:
        return line_read_if(read_mapping(reader, line));
    default:
        return LINE_STRAY;
    }
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    enum line_kind kind = read_in_part(reader, line);
    if (kind != LINE_STRAY)
        return kind;
    if (is_start(line) && reader->part != PREAMBLE)
        return LINE_OF_NEXT_DOCUMENT;
    if (!is_start(line) && !(reader->part == SAMPLES && slice_is(line, "Locations")) &&
        !(reader->part == LOCATIONS && slice_is(line, "Mappings")))
        return line_read_if(pprof_is_preamble(line));
    reader->part++;
    return LINE_READ;
}

static void end_profile(void *context)
{
    struct reader *reader = context;
    keep_labels(reader);
    if (reader->part < LOCATIONS)
        sink_fail(reader->sink, "the text ends before its Locations");
    if (reader->part >= SAMPLES && !reader->has_offered)
        offer_types(reader);
    if (reader->types.columns.count)
        emit_samples(reader);
    free(reader->has_weight);
    free(reader->values.items);
    free(reader->samples.items);
    free(reader->items.items);
    free(reader->types.columns.items);
    free(reader->location_mappings.items);
    pprof_free_labels(&reader->labels);
    locations_free(&reader->locations);
    map_free(&reader->mappings);
    *reader = (struct reader){reader->sink};
}

static void parse(const void *plan, struct sink *sink)
{
    documents_read_lines(sink, &(struct reader){sink}, read_line, end_profile);
}

const struct format format_pprof_raw = {
    .name = "pprof-raw",
    .summary = "go tool pprof -raw",
    .aliases = "go",
    .is_telling = is_telling,
    .parse = parse,
    .finish = pprof_expect_labels,
    .family = &pprof_family,
};
