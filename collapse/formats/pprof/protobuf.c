/* pprof's own format, profile.proto, which Go's /debug/pprof endpoints serve. Its fields come in any order and refer to
 * one another. So the whole file is held in memory, and walked once for each kind of field. */
#include "collapse/formats/pprof/locations.h"
#include "collapse/formats/pprof/pruning.h"
#include "collapse/formats/pprof/samples.h"
#include "collapse/tidy.h"
#include "core/cursor.h"
#include "core/pprof_extras.h"

#include <inttypes.h>

enum {
    SAMPLE_TYPE = 1,
    SAMPLE,
    MAPPING,
    LOCATION,
    FUNCTION,
    STRING,
    DROP_FRAMES,
    KEEP_FRAMES,
    PERIOD_TYPE = 11,
    COMMENT = 13,
    DEFAULT_TYPE,
    LAST_FIELD
};
enum wire { VARINT, FIXED_64, SIZED, FIXED_32 = 5 };

struct field {
    uint64_t number, value;
    enum wire wire;
    /* The contents of a SIZED field. A VARINT has its own bytes here, so that it can be read like a packed list of
     * one. */
    struct slice bytes;
};

static inline bool next_field(struct cursor *cursor, struct field *field)
{
    if (!cursor->rest.size)
        return false;
    uint64_t tag = cursor_varint(cursor);
    const char *start = cursor->rest.data;
    *field = (struct field){.number = tag >> 3, .wire = tag & 7};
    if (field->wire == VARINT) {
        field->value = cursor_varint(cursor);
        field->bytes = slice_between(start, cursor->rest.data);
    } else if (field->wire == SIZED) {
        field->bytes = cursor_sized(cursor);
    } else {
        cursor_bytes(cursor, field->wire == FIXED_64 ? 8 : field->wire == FIXED_32 ? 4 : UINT64_MAX);
    }
    cursor->overrun |= !field->number;
    return !cursor->overrun;
}

static bool is_extra(const struct field *field)
{
    return field->number >= PPROF_FIRST_EXTRA && field->number < PPROF_END_OF_EXTRAS;
}

static bool is_message(struct slice bytes)
{
    struct cursor cursor = {bytes};
    for (struct field field; next_field(&cursor, &field);)
        if (field.number > LAST_FIELD && !is_extra(&field))
            return false;
    return !cursor.overrun;
}

static bool fits_profile(const struct field *field)
{
    if (field->number < STRING || field->number == PERIOD_TYPE)
        return field->wire == SIZED && is_message(field->bytes);
    return field->number <= LAST_FIELD &&
           (field->wire == (field->number == STRING ? SIZED : VARINT) || field->number == COMMENT);
}

/* The format has no magic number. It is recognised by a few well-formed fields that hold bytes which no text has. */
static enum match probe(const struct head *head)
{
    struct cursor cursor = {head->bytes};
    struct field field;
    size_t fitting = 0;
    bool is_binary = false;
    for (const char *at = cursor.rest.data; fitting < 8 && next_field(&cursor, &field) && fits_profile(&field);
         fitting++)
        for (; at < cursor.rest.data; at++)
            is_binary |= (unsigned char)*at < '\t';
    return fitting >= 3 && is_binary ? MATCH_CERTAIN : MATCH_NO;
}

struct reader {
    struct sink *sink;
    const char *input_start;
    struct slice all; /* the bytes of this profile */
    VEC(struct slice) strings;
    uint64_t drop_frames, keep_frames, default_type, caveat;
    bool reads_threads;                       /* threads are wanted, and some label gives one */
    struct buffer thread[PPROF_THREAD_PARTS]; /* the current sample's thread */
    struct sample_types types;
    size_t usual_type;
    bool *has_weight;               /* for each type, whether any sample has a value */
    struct sample_value *values;    /* for each type, the current sample's value */
    struct map functions, mappings; /* from ids to frames; a mapping's frame stands for its unnamed code */
    struct map modules;             /* from the ids of mappings to their files' names */
    struct locations locations;
    struct labels labels;
    struct pruning pruning;
};

static void fail_at(struct reader *reader, const char *place, const char *cause)
{
    sink_fail(reader->sink, "offset %zu: %s", (size_t)(place - reader->input_start), cause);
}

static void fail_if_overrun(struct reader *reader, const struct cursor *cursor)
{
    if (cursor->overrun)
        fail_at(reader, cursor->rest.data, "the protobuf is cut off or damaged, or something else follows it");
}

/* The integer fields of a small message, indexed by field number. `place` is where the message starts, for errors. */
struct numbers {
    uint64_t of[8];
    uint64_t extras[PPROF_END_OF_EXTRAS - PPROF_FIRST_EXTRA];
    const char *place;
};

static struct numbers numbers_in(struct reader *reader, struct slice message)
{
    struct numbers numbers = {.place = message.data};
    struct cursor cursor = {message};
    for (struct field field; next_field(&cursor, &field);)
        if (field.number < COUNT_OF(numbers.of))
            numbers.of[field.number] = field.value;
        else if (is_extra(&field))
            numbers.extras[field.number - PPROF_FIRST_EXTRA] = field.value;
    fail_if_overrun(reader, &cursor);
    return numbers;
}

static struct slice string_at(struct reader *reader, uint64_t index, const char *place)
{
    if (index < reader->strings.count)
        return reader->strings.items[index];
    fail_at(reader, place, "a string is missing from the table; the protobuf is cut off or damaged");
    return SLICE("");
}

static struct slice string_of(struct reader *reader, const struct numbers *numbers, size_t field)
{
    return string_at(reader, numbers->of[field], numbers->place);
}

/* Returns the part of a thread that a label with this key gives, or PPROF_THREAD_PARTS if it gives none. */
static size_t thread_part_of(struct slice key)
{
    static const char *const keys[] = PPROF_THREAD_KEYS;
    size_t part = 0;
    while (part < PPROF_THREAD_PARTS && !slice_is(key, keys[part]))
        part++;
    return part;
}

static bool may_have_threads(const struct reader *reader)
{
    VEC_EACH(string, reader->strings)
        if (thread_part_of(*string) < PPROF_THREAD_PARTS)
            return true;
    return false;
}

static void read_table(struct reader *reader, const struct field *field)
{
    if (field->number == STRING)
        VEC_NEXT(reader->strings) = field->bytes;
    else if (field->number == DROP_FRAMES)
        reader->drop_frames = field->value;
    else if (field->number == KEEP_FRAMES)
        reader->keep_frames = field->value;
    else if (field->number == DEFAULT_TYPE)
        reader->default_type = field->value;
    else if (field->number == PPROF_CAVEAT)
        reader->caveat = field->value;
}

static void read_named(struct reader *reader, const struct field *field)
{
    enum { ID = 1, TYPE = 1, UNIT = 2, NAME = 2, SYSTEM_NAME = 3, SOURCE_FILE = 4, MAPPED_FILE = 5 };
    if (field->number != SAMPLE_TYPE && field->number != MAPPING && field->number != FUNCTION)
        return;
    struct numbers numbers = numbers_in(reader, field->bytes);
    if (field->number == SAMPLE_TYPE) {
        struct slice type = string_of(reader, &numbers, TYPE);
        if (reader->default_type && reader->usual_type == SIZE_MAX &&
            slice_equal(type, string_at(reader, reader->default_type, numbers.place)))
            reader->usual_type = reader->types.count;
        pprof_add_type(reader->sink, &reader->types, type, string_of(reader, &numbers, UNIT));
    } else if (field->number == MAPPING) {
        struct slice file = string_of(reader, &numbers, MAPPED_FILE);
        map_put(&reader->mappings, numbers.of[ID], tidy_nameless_name(reader->sink, file));
        if (file.size && sink_wants_details(reader->sink))
            map_put(&reader->modules, numbers.of[ID], sink_name(reader->sink, file));
    } else {
        struct slice name = string_of(reader, &numbers, NAME), system_name = string_of(reader, &numbers, SYSTEM_NAME);
        if (map_get(&reader->functions, numbers.of[ID]))
            fail_at(reader, numbers.place, "two functions have one id; if profiles were joined, pass them one by one");
        if (!name.size && !system_name.size)
            return;
        frame_id frame = pprof_function_name(reader->sink, name, system_name);
        if (sink_wants_details(reader->sink))
            frame = sink_describe(reader->sink, frame,
                                  &(struct frame_details){.file = string_of(reader, &numbers, SOURCE_FILE)});
        map_put(&reader->functions, numbers.of[ID], frame);
    }
}

/* Returns the frame for one Line message of a location. `nameless` is the frame to use if it names no function. */
static frame_id frame_of_line(struct reader *reader, struct slice message, name_id nameless)
{
    enum { FUNCTION_ID = 1, LINE_NUMBER = 2 };
    struct numbers line = numbers_in(reader, message);
    frame_id frame = map_get(&reader->functions, line.of[FUNCTION_ID]);
    struct frame_details details = {.line = file_line_fit(line.of[LINE_NUMBER])};
    uint64_t kind = line.extras[PPROF_LINE_KIND - PPROF_FIRST_EXTRA];
    if (kind && kind <= KIND_COUNT) {
        /* Only our own files have this field. In those, even an empty name is the frame's true name. */
        details.kind = (enum frame_kind)(kind - 1);
        details.function = string_at(reader, line.extras[PPROF_LINE_FUNCTION - PPROF_FIRST_EXTRA], line.place);
        frame = frame ? frame : sink_name(reader->sink, SLICE(""));
    }
    return sink_describe(reader->sink, frame ? frame : nameless, &details);
}

static void read_location(struct reader *reader, const struct field *location)
{
    enum { ID = 1, MAPPING_ID = 2, LINE = 4 };
    if (location->number != LOCATION)
        return;
    struct numbers numbers = numbers_in(reader, location->bytes);
    name_id nameless = map_get(&reader->mappings, numbers.of[MAPPING_ID]);
    nameless = nameless ? nameless : tidy_nameless_name(reader->sink, SLICE(""));
    locations_begin(&reader->locations, numbers.of[ID]);
    struct cursor cursor = {location->bytes};
    for (struct field field; next_field(&cursor, &field);)
        if (field.number == LINE)
            locations_add_frame(&reader->locations, frame_of_line(reader, field.bytes, nameless));
    if (VEC_LAST(reader->locations.starts) == reader->locations.frames.count)
        locations_add_frame(&reader->locations, nameless);
    locations_describe(&reader->locations, reader->locations.starts.count - 1, reader->sink,
                       map_get(&reader->modules, numbers.of[MAPPING_ID]));
}

enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER };

static void read_label(struct reader *reader, struct slice message)
{
    struct numbers numbers = numbers_in(reader, message);
    struct buffer *value = &reader->sink->text;
    buffer_set(value, string_of(reader, &numbers, LABEL_TEXT));
    if (!numbers.of[LABEL_TEXT])
        buffer_printf(value, "%" PRId64, (int64_t)numbers.of[LABEL_NUMBER]);
    struct slice key = string_of(reader, &numbers, LABEL_KEY);
    size_t part = thread_part_of(key);
    if (part < PPROF_THREAD_PARTS)
        buffer_set(&reader->thread[part], buffer_slice(value));
    pprof_add_label(reader->sink, &reader->labels, key, buffer_slice(value));
}

enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };

/* Sets the columns' weights from a sample. Returns false if it weighs nothing in any wanted type. */
static bool read_values(struct reader *reader, struct slice sample)
{
    struct cursor cursor = {sample};
    size_t type = 0;
    for (struct field field; next_field(&cursor, &field);) {
        for (struct cursor run = {field.bytes}; field.number == SAMPLE_VALUES && run.rest.size;
             fail_if_overrun(reader, &run)) {
            uint64_t bits = cursor_varint(&run);
            bool is_negative = bits > INT64_MAX;
            reader->values[type++] = (struct sample_value){is_negative ? -bits : bits, is_negative};
            if (type == reader->types.count)
                return pprof_weigh(&reader->types, reader->values);
        }
    }
    fail_at(reader, sample.data, "a sample has fewer values than there are sample types");
    return false;
}

/* Records which types have any weight. Once the default type is known to have some, the others no longer matter. */
static void find_weighted_types(struct reader *reader, const struct field *sample)
{
    if (sample->number != SAMPLE || reader->has_weight[reader->usual_type])
        return;
    struct cursor cursor = {sample->bytes};
    size_t column = 0;
    for (struct field field; next_field(&cursor, &field);)
        for (struct cursor run = {field.bytes};
             field.number == SAMPLE_VALUES && run.rest.size && column < reader->types.count; column++)
            reader->has_weight[column] |= cursor_varint(&run) != 0;
}

/* Sets `reads_threads` if the sample has a label for a thread. It is not enough that the string table holds such a key,
 * since `thread` may be just a function's name. */
static void find_thread_label(struct reader *reader, const struct field *sample)
{
    if (sample->number != SAMPLE)
        return;
    struct cursor cursor = {sample->bytes};
    for (struct field field; !reader->reads_threads && next_field(&cursor, &field);) {
        if (field.number == SAMPLE_LABEL) {
            struct numbers label = numbers_in(reader, field.bytes);
            reader->reads_threads = thread_part_of(string_of(reader, &label, LABEL_KEY)) < PPROF_THREAD_PARTS;
        }
    }
}

/* Sets the sample's thread, and pushes the root frames that --label asks for. */
static void read_labels(struct reader *reader, struct slice sample)
{
    struct cursor cursor = {sample};
    struct buffer *thread = reader->thread;
    for (size_t part = 0; part < PPROF_THREAD_PARTS; part++)
        thread[part].size = 0;
    for (struct field field; next_field(&cursor, &field);)
        if (field.number == SAMPLE_LABEL)
            read_label(reader, field.bytes);
    /* A profile without times keeps its threads only if every sample has one, so this one is given a placeholder. */
    if (reader->reads_threads && !thread[PPROF_THREAD_NAME].size && !thread[PPROF_THREAD_ID].size)
        buffer_set(&thread[PPROF_THREAD_NAME], SLICE("[no thread]"));
    reader->sink->thread =
        sink_thread(reader->sink, buffer_slice(&thread[PPROF_THREAD_NAME]), buffer_slice(&thread[PPROF_THREAD_ID]),
                    buffer_slice(&thread[PPROF_THREAD_PROCESS]));
    pprof_push_labels(reader->sink, &reader->labels);
}

/* Reads the sample counts that our own files add. The values have been used by now, so their array is reused. */
static void read_counts(struct reader *reader, struct slice counts)
{
    struct cursor run = {counts};
    for (size_t type = 0; type < reader->types.count; type++)
        reader->values[type].size = cursor_varint(&run);
    fail_if_overrun(reader, &run);
    VEC_EACH(column, reader->types.columns)
        column->samples = (uint32_t)MIN(reader->values[column->index].size, UINT32_MAX);
}

static void read_sample(struct reader *reader, const struct field *sample)
{
    if (sample->number != SAMPLE || !read_values(reader, sample->bytes))
        return;
    struct sink *sink = reader->sink;
    struct cursor cursor = {sample->bytes};
    sink_truncate(sink, 0);
    if (pprof_wanted_labels(sink)->count || reader->reads_threads)
        read_labels(reader, sample->bytes);
    size_t label_count = sink->stack.count;
    for (struct field field; next_field(&cursor, &field);) {
        if (field.number == PPROF_SAMPLE_COUNTS)
            read_counts(reader, field.bytes);
        for (struct cursor run = {field.bytes}; field.number == SAMPLE_LOCATIONS && run.rest.size && !sink->failed;)
            if (!locations_push(&reader->locations, cursor_varint(&run), sink))
                fail_at(reader, run.rest.data, "a sample names a location that is not there");
    }
    fail_if_overrun(reader, &cursor);
    sink_reverse(sink, label_count);
    pruning_apply(&reader->pruning, sink, label_count);
    metric_columns_emit(&reader->types.columns, sink);
}

/* Whether a field has the wire type that profile.proto gives it. Text after a profile can pass for fields, but seldom
 * for fields of the right types. */
static bool has_right_wire(const struct field *field)
{
    if (field->number <= STRING || field->number == PERIOD_TYPE)
        return field->wire == SIZED;
    return field->wire == VARINT || field->number > LAST_FIELD || (field->number == COMMENT && field->wire == SIZED);
}

static void walk(struct reader *reader, void (*read)(struct reader *, const struct field *))
{
    struct cursor cursor = {reader->all};
    for (struct field field; !reader->sink->failed && next_field(&cursor, &field);) {
        if (!has_right_wire(&field))
            cursor.overrun = true;
        else
            read(reader, &field);
    }
    fail_if_overrun(reader, &cursor);
}

/* Returns the size of the first of several profiles that were joined, as by `cat`. Together they make one valid
 * message. But each has its own run of sample types, and its own string table, which starts with the empty string.
 * Writers put one of those two first, so the second profile starts at whichever of them comes again first. */
static size_t first_profile_size(struct slice all)
{
    struct cursor cursor = {all};
    const char *next_types = NULL, *next_table = NULL, *at = all.data;
    bool has_types = false, types_have_ended = false, follows_string = false;
    size_t empty_strings = 0;
    for (struct field field; !(next_types && empty_strings > 1) && next_field(&cursor, &field); at = cursor.rest.data) {
        if (field.number == SAMPLE_TYPE) {
            next_types = types_have_ended && !next_types ? at : next_types;
            has_types = true;
        } else if (field.number != STRING) {
            types_have_ended = has_types;
        } else if (!field.bytes.size && empty_strings++ && !follows_string && !next_types) {
            next_table = at;
        }
        follows_string = field.number == STRING;
    }
    if (!next_types || empty_strings < 2)
        return all.size;
    return (size_t)((next_table ? next_table : next_types) - all.data);
}

static void offer_types(struct reader *reader)
{
    reader->usual_type = MIN(reader->usual_type, reader->types.count - 1);
    reader->has_weight = NEW_ARRAY(bool, reader->types.count);
    walk(reader, find_weighted_types);
    pprof_offer_types(reader->sink, &reader->types, reader->usual_type, reader->has_weight);
    free(reader->has_weight);
}

static void read_profile(struct sink *sink, const char *input_start, struct slice profile)
{
    struct reader reader = {.sink = sink, .input_start = input_start, .all = profile, .usual_type = SIZE_MAX};
    walk(&reader, read_table);
    string_at(&reader, 0, slice_end(reader.all));
    if (sink_wants_threads(sink) && may_have_threads(&reader))
        walk(&reader, find_thread_label);
    sink->thread = NO_THREAD;
    if (reader.caveat) {
        struct slice caveat = string_at(&reader, reader.caveat, slice_end(reader.all));
        sink_caveat(sink, sink_text(sink, sink_name(sink, caveat)).data);
    }
    walk(&reader, read_named);
    walk(&reader, read_location);
    if (reader.types.count)
        offer_types(&reader);
    else
        fail_at(&reader, slice_end(reader.all), "the profile has no sample types");
    pruning_init(&reader.pruning, sink, string_at(&reader, reader.drop_frames, slice_end(reader.all)),
                 string_at(&reader, reader.keep_frames, slice_end(reader.all)));
    reader.values = NEW_ARRAY(struct sample_value, reader.types.count);
    if (reader.types.columns.count)
        walk(&reader, read_sample);
    free(reader.strings.items);
    free(reader.values);
    for (size_t part = 0; part < PPROF_THREAD_PARTS; part++)
        buffer_free(&reader.thread[part]);
    free(reader.types.columns.items);
    pprof_free_labels(&reader.labels);
    map_free(&reader.modules);
    map_free(&reader.functions);
    map_free(&reader.mappings);
    locations_free(&reader.locations);
    pruning_free(&reader.pruning);
}

static void parse(const void *plan, struct sink *sink)
{
    struct slice all = sink_whole_source(sink), rest = all;
    do {
        size_t size = first_profile_size(rest);
        sink_end_document(sink);
        read_profile(sink, all.data, slice_first(rest, size));
        rest = slice_from(rest, size);
    } while (rest.size && !sink->failed);
}

const struct format format_pprof = {
    .name = "pprof",
    .summary = "pprof protobuf, from Go, fgprof and others",
    .probe = probe,
    .parse = parse,
    .finish = pprof_expect_labels,
    .family = &pprof_family,
};
