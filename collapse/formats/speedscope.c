/* speedscope's own format. Frames and units may come after the samples that use them, so nothing is emitted until the
 * document ends.
 *
 *     {"shared":{"frames":[{"name":"a"}]},"profiles":[{"type":"sampled","unit":"seconds","samples":[[0]],"weights":[1]}]}
 */
#include "collapse/syntax/file_line.h"
#include "collapse/syntax/json_reader.h"
#include "collapse/syntax/urls.h"

enum {
    SHARED = JSON_FIRST_PLACE,
    EXPORTER,
    FRAMES,
    FRAME,
    FRAME_NAME,
    FRAME_FILE,
    FRAME_LINE,
    PROFILES,
    PROFILE,
    PROFILE_NAME,
    UNIT,
    START,
    SAMPLES,
    SAMPLE,
    SAMPLE_FRAME,
    WEIGHTS,
    WEIGHT,
    EVENTS,
    EVENT,
    EVENT_TYPE,
    EVENT_FRAME,
    EVENT_TIME,
};

static const struct json_rule rules[] = {
    {JSON_TOP, "shared", SHARED},
    {SHARED, "frames", FRAMES},
    {FRAMES, JSON_ELEMENT, FRAME},
    {FRAME, "name", FRAME_NAME},
    {FRAME, "file", FRAME_FILE},
    {JSON_TOP, "profiles", PROFILES},
    {PROFILES, JSON_ELEMENT, PROFILE},
    {PROFILE, "name", PROFILE_NAME},
    {PROFILE, "unit", UNIT},
    {PROFILE, "samples", SAMPLES},
    {SAMPLES, JSON_ELEMENT, SAMPLE},
    {SAMPLE, JSON_ELEMENT, SAMPLE_FRAME},
    {PROFILE, "weights", WEIGHTS},
    {WEIGHTS, JSON_ELEMENT, WEIGHT},
    {PROFILE, "events", EVENTS},
    {EVENTS, JSON_ELEMENT, EVENT},
    {EVENT, "type", EVENT_TYPE},
    {EVENT, "frame", EVENT_FRAME},
    {EVENT, "at", EVENT_TIME},
    {FRAME, "line", FRAME_LINE},
    {PROFILE, "startValue", START},
    {JSON_TOP, "exporter", EXPORTER},
    {0},
};

#define NO_FRAME UINT32_MAX

/* A profile's unit may come last. Until it is known, times and weights are kept as billionths of the number written. */
enum { DECIMALS = 9, BILLION = 1000000000 };

/* When a frame closes while its callees stay open, they must all be pushed again. This limit bounds that work. */
enum { MOST_FRAMES_ABOVE_CLOSED = 100 };

static const struct unit {
    const char *name, *metric, *kept_as;
    uint64_t scale; /* converts to the unit `kept_as`, with `decimals` decimal places */
    unsigned decimals;
} units[] = {
    {"none", "weight", "", 1000000, 6},
    {"bytes", "bytes", "bytes", 1, 0},
    {"nanoseconds", "time", "nanoseconds", 1, 0},
    {"microseconds", "time", "nanoseconds", 1000, 0},
    {"milliseconds", "time", "nanoseconds", 1000000, 0},
    {"seconds", "time", "nanoseconds", 1000000000, 0},
};

struct event {
    weight_t time;
    uint32_t frame, order;
    char type; /* O opens the frame, and C closes it */
    bool has_time;
};

struct listed_profile {
    name_id name;
    struct unit unit;
    weight_t start;          /* the time of the first sample */
    VEC(uint32_t) frames;    /* the frames of all samples, end to end */
    VEC(size_t) sample_ends; /* where each sample ends in `frames` */
    VEC(weight_t) weights;
    VEC(struct event) events;
};

struct listed_frame {
    name_id name;
    frame_id frame; /* the name with its details */
};

struct reader {
    struct sink *sink;
    struct json_parser *parser;
    VEC(struct listed_frame) frames;
    VEC(struct listed_frame) open; /* those that events have opened and not yet closed */
    VEC(struct listed_profile) profiles;
    struct listed_profile *profile;       /* the profile that is being read */
    struct buffer frame_name, frame_file; /* these belong to the frame that is being read */
    uint32_t frame_line;
    /* The file is one that we exported. Its names and stacks are then taken exactly as they are. Its samples are packed
     * together with no gaps, so they do not give true times. */
    bool is_ours;
};

static bool is_telling(struct slice line)
{
    return json_kind_of_line(line) == JSON_SPEEDSCOPE;
}

static enum match probe(const struct head *head)
{
    return json_probe(head, JSON_SPEEDSCOPE);
}

/* False unless the text is a number of 0 or more. */
static bool parse_amount(struct slice text, weight_t *amount)
{
    int64_t usual;
    __int128 wide;
    if (json_usual_number(text, DECIMALS, &usual))
        *amount = (weight_t)usual;
    else if (json_usual_number(text, 0, &usual))
        *amount = (weight_t)usual * BILLION;
    else if (json_wide_number(text, DECIMALS, &wide) && wide >= 0 && wide <= (__int128)INT64_MAX * BILLION)
        *amount = (weight_t)wide;
    else
        return false;
    return true;
}

static weight_t read_amount(struct reader *reader, struct slice text)
{
    weight_t amount = 0;
    if (!parse_amount(text, &amount))
        json_parser_stop(reader->parser, "expected a time or weight of 0 or more");
    return amount;
}

/* Returns 0 if the text is not a line number. */
static uint32_t read_line_number(struct slice text)
{
    int64_t line;
    return json_number(text, 0, &line) ? file_line_fit((uint64_t)line) : 0;
}

static inline uint32_t read_frame_index(struct slice text)
{
    int64_t index;
    return json_number(text, 0, &index) ? (uint32_t)MIN((uint64_t)index, NO_FRAME) : NO_FRAME;
}

__attribute__((noinline)) static void read_other_value(struct reader *reader, unsigned place, struct slice text)
{
    struct listed_profile *profile = reader->profile;
    switch (place) {
    case EXPORTER:
        reader->is_ours = slice_is(text, "flashover");
        break;
    case FRAME_NAME:
        (reader->is_ours ? buffer_add : urls_add_text)(&reader->frame_name, text);
        break;
    case FRAME_FILE:
        urls_add_location(&reader->frame_file, text);
        break;
    case FRAME_LINE:
        reader->frame_line = read_line_number(text);
        break;
    case START:
        parse_amount(text, &profile->start);
        break;
    case PROFILE_NAME:
        profile->name = text.size ? json_name(reader->sink, text) : NO_NAME;
        break;
    case UNIT:
        for (size_t i = 0; i < COUNT_OF(units); i++)
            if (slice_is(text, units[i].name))
                profile->unit = units[i];
        break;
    case SAMPLE_FRAME:
        VEC_NEXT(profile->frames) = read_frame_index(text);
        break;
    case WEIGHT:
        VEC_NEXT(profile->weights) = read_amount(reader, text);
        break;
    case EVENT_TYPE:
        VEC_LAST(profile->events).type = slice_at(text, 0);
        break;
    case EVENT_FRAME:
        VEC_LAST(profile->events).frame = read_frame_index(text);
        break;
    case EVENT_TIME:
        VEC_LAST(profile->events).time = read_amount(reader, text);
        VEC_LAST(profile->events).has_time = true;
        break;
    case FRAME:
    case PROFILE:
    case SAMPLE:
    case EVENT:
        json_parser_stop(reader->parser, "a frame, profile or event is no object, or a sample is no list");
        break;
    default:
        break;
    }
}

/* Nearly all the values in a large sampled profile are the frames of samples, so they have this fast path. */
static void read_value(void *state, unsigned place, struct slice text)
{
    struct reader *reader = state;
    int64_t index;
    if (place == SAMPLE_FRAME && reader->profile->frames.count < reader->profile->frames.capacity &&
        json_usual_number(text, 0, &index) && index < NO_FRAME)
        reader->profile->frames.items[reader->profile->frames.count++] = (uint32_t)index;
    else
        read_other_value(reader, place, text);
}

static void read_open(void *state, unsigned place)
{
    struct reader *reader = state;
    if (place == EVENT) {
        struct event event = {.frame = NO_FRAME, .order = (uint32_t)reader->profile->events.count};
        VEC_NEXT(reader->profile->events) = event;
    } else if (place == FRAME) {
        reader->frame_name.size = reader->frame_file.size = 0;
        reader->frame_line = 0;
    } else if (place == PROFILE) {
        VEC_NEXT(reader->profiles) = (struct listed_profile){.unit = units[0]};
        reader->profile = &VEC_LAST(reader->profiles);
    }
}

static void add_frame(struct reader *reader)
{
    size_t function_size = reader->frame_name.size;
    if (reader->frame_file.size) {
        buffer_add_text(&reader->frame_name, " (");
        buffer_add(&reader->frame_name, buffer_slice(&reader->frame_file));
        buffer_add_byte(&reader->frame_name, ')');
    }
    name_id name = sink_name(reader->sink, buffer_slice(&reader->frame_name));
    struct frame_details details = {.function = slice_first(buffer_slice(&reader->frame_name), function_size),
                                    .file = buffer_slice(&reader->frame_file),
                                    .line = reader->frame_line};
    VEC_NEXT(reader->frames) = (struct listed_frame){name, sink_describe(reader->sink, name, &details)};
}

static void read_close(void *state, unsigned place)
{
    struct reader *reader = state;
    if (place == SAMPLE) {
        VEC_NEXT(reader->profile->sample_ends) = reader->profile->frames.count;
    } else if (place == FRAME) {
        add_frame(reader);
    } else if (place == EVENT) {
        const struct event *event = &VEC_LAST(reader->profile->events);
        if (!event->has_time || (event->type != 'O' && event->type != 'C'))
            json_parser_stop(reader->parser, "an event needs a time, and the type O or C");
    }
}

static const struct json_grammar grammar = {rules, NULL, read_value, read_open, read_close};

static weight_t in_unit(weight_t amount, const struct unit *unit)
{
    weight_t scaled = amount * unit->scale + BILLION / 2;
    /* Dividing 64 bits is much faster. */
    return scaled <= UINT64_MAX ? (uint64_t)scaled / BILLION : scaled / BILLION;
}

static bool is_time(const struct unit *unit)
{
    return strcmp(unit->metric, "time") == 0;
}

static inline struct listed_frame frame_at(const struct reader *reader, uint32_t index)
{
    if (index < reader->frames.count)
        return reader->frames.items[index];
    sink_fail(reader->sink, "a profile names a frame that is not there");
    return (struct listed_frame){0};
}

static uint64_t as_time(weight_t nanoseconds)
{
    return (uint64_t)MIN(nanoseconds, NO_TIME - 1);
}

static void emit_samples(const struct reader *reader, const struct listed_profile *profile)
{
    struct sink *sink = reader->sink;
    size_t depth = sink->stack.count, frame = 0;
    if (profile->weights.count < profile->sample_ends.count)
        sink_fail(sink, "a profile has fewer weights than samples");
    bool has_times = is_time(&profile->unit) && !reader->is_ours;
    sink->time_ns = has_times ? as_time(in_unit(profile->start, &profile->unit)) : NO_TIME;
    sink->samples = has_times && !sink->options->samples;
    sink->is_span = false;
    for (size_t i = 0; i < profile->sample_ends.count && !sink->failed; i++) {
        for (size_t end = profile->sample_ends.items[i]; frame < end; frame++)
            sink_push(sink, frame_at(reader, profile->frames.items[frame]).frame);
        weight_t weight = in_unit(profile->weights.items[i], &profile->unit);
        sink_emit_to(sink, AFTER,
                     sink->options->samples ? decimal_whole(1) : (struct decimal){weight, profile->unit.decimals});
        sink_truncate(sink, depth);
        if (has_times)
            sink->time_ns = as_time(sink->time_ns + weight);
    }
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

static void sort_events(struct listed_profile *profile)
{
    for (size_t i = 1; i < profile->events.count; i++) {
        if (profile->events.items[i].time < profile->events.items[i - 1].time) {
            VEC_SORT(profile->events, compare_events);
            return;
        }
    }
}

static void open_frame(struct reader *reader, struct listed_frame frame)
{
    VEC_NEXT(reader->open) = frame;
    sink_push(reader->sink, frame.frame);
}

/* Takes the innermost frame of this name out of the stack, whatever its line. Those that it called stay open: some
 * profilers open the next frame before they close the last. */
static void close_frame(struct reader *reader, name_id name)
{
    struct sink *sink = reader->sink;
    size_t count = reader->open.count, above = 0;
    while (above < count && above <= MOST_FRAMES_ABOVE_CLOSED && reader->open.items[count - 1 - above].name != name)
        above++;
    if (above == count || above > MOST_FRAMES_ABOVE_CLOSED) {
        sink_fail(sink, "an event closes the frame '%.*s', which is not open, or is far beneath the top",
                  SLICE_ARG(sink_text(sink, name)));
        return;
    }
    sink_truncate(sink, sink->stack.count - above - 1);
    reader->open.count -= above + 1;
    for (size_t i = count - above; i < count; i++)
        open_frame(reader, reader->open.items[i]);
}

/* A frame that is never closed lasts to the last event. */
static void emit_events(struct reader *reader, const struct listed_profile *profile)
{
    struct sink *sink = reader->sink;
    bool has_times = is_time(&profile->unit);
    weight_t now = 0;
    reader->open.count = 0;
    sink->samples = 0;
    sink->is_span = has_times && sink_wants_times(sink);
    for (size_t i = 0; i < profile->events.count && !sink->failed; i++) {
        const struct event *event = &profile->events.items[i];
        weight_t time = in_unit(event->time, &profile->unit);
        if (time > INT64_MAX)
            sink_fail(sink, "overflow: an event's time is past 63 bits");
        sink->time_ns = has_times ? (uint64_t)now : NO_TIME;
        if (time > now && reader->open.count)
            sink_emit_to(sink, AFTER, (struct decimal){time - now, profile->unit.decimals});
        now = time;
        if (event->type == 'O')
            open_frame(reader, frame_at(reader, event->frame));
        else
            close_frame(reader, frame_at(reader, event->frame).name);
    }
}

static void cover_start(struct sink *sink, const struct listed_profile *profile)
{
    if (!is_time(&profile->unit))
        return;
    if (profile->sample_ends.count)
        sink_cover_time(sink, as_time(in_unit(profile->start, &profile->unit)), NO_TIME);
    if (profile->events.count)
        sink_cover_time(sink, as_time(in_unit(profile->events.items[0].time, &profile->unit)), NO_TIME);
}

/* Changes the unit so that weights keep the unit and the fractions that they were written with. A file that we exported
 * then folds to the same text as the profile that it came from. */
static void keep_as_written(struct unit *unit)
{
    *unit = (struct unit){unit->name, unit->metric, unit->kept_as[0] ? unit->name : "", BILLION, DECIMALS};
}

static void emit(struct reader *reader)
{
    struct sink *sink = reader->sink;
    /* Profiles are emitted one after another, but they share one clock. */
    VEC_EACH(profile, reader->profiles) {
        sort_events(profile);
        if (!reader->is_ours)
            cover_start(sink, profile);
    }
    VEC_EACH(profile, reader->profiles) {
        if (reader->is_ours)
            keep_as_written(&profile->unit);
        bool counts = sink->options->samples && !profile->events.count;
        sink->metric = sink_metric(sink, slice_of(counts ? "samples" : profile->unit.metric),
                                   slice_of(counts ? "samples" : profile->unit.kept_as));
        name_id number = sink_name_printf(sink, "%td", profile - reader->profiles.items + 1);
        sink->thread = sink_thread(sink, sink_text(sink, profile->name), sink_text(sink, number), SLICE(""));
        sink_truncate(sink, 0);
        if (profile->name && reader->profiles.count > 1 && !reader->is_ours)
            sink_push_process(sink, profile->name);
        emit_samples(reader, profile);
        emit_events(reader, profile);
    }
}

static void forget_document(struct reader *reader)
{
    VEC_EACH(profile, reader->profiles) {
        free(profile->frames.items);
        free(profile->sample_ends.items);
        free(profile->weights.items);
        free(profile->events.items);
    }
    reader->profiles.count = reader->frames.count = 0;
    reader->is_ours = false;
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink, json_parser_new(&grammar, &reader)};
    while (json_read_document(sink, JSON_SPEEDSCOPE, reader.parser)) {
        emit(&reader);
        forget_document(&reader);
    }
    forget_document(&reader);
    json_parser_free(reader.parser);
    free(reader.profiles.items);
    free(reader.frames.items);
    free(reader.open.items);
    buffer_free(&reader.frame_name);
    buffer_free(&reader.frame_file);
}

const struct format format_speedscope = {
    .name = "speedscope",
    .summary = "speedscope files",
    .is_telling = is_telling,
    .probe = probe,
    .parse = parse,
};
