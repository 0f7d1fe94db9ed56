/* Chrome's trace events, which clang -ftime-trace, Node.js and many others also write:
 *
 *     {"traceEvents":[{"pid":1,"tid":1,"ph":"X","ts":18983,"dur":80,"name":"Source"},…]}
 */
#include "collapse/shapes/trace.h"
#include "collapse/shapes/v8_json.h"

enum {
    EVENTS = V8_PLACES_END,
    EVENT,
    PHASE,
    NAME,
    TIME,
    DURATION,
    THREAD_DURATION,
    PROCESS,
    THREAD,
    PROFILE_ID,
    ARGUMENTS,
    TITLE,
    AVERAGE,
    DATA,
    CPU_PROFILE,
    JOINED_PROFILE,
    LISTED_FRAMES,
    LISTED_FRAME,
    LISTED_NAME,
    LISTED_PARENT,
    LISTED_SAMPLES,
    LISTED_SAMPLE,
    LISTED_SAMPLE_FRAME,
    LISTED_SAMPLE_TIME,
    LISTED_SAMPLE_THREAD,
};

static const struct json_rule rules[] = {
    {JSON_TOP, JSON_ELEMENT, EVENT},
    {JSON_TOP, "traceEvents", EVENTS},
    {EVENTS, JSON_ELEMENT, EVENT},
    {EVENT, "ph", PHASE},
    {EVENT, "name", NAME},
    {EVENT, "ts", TIME},
    {EVENT, "dur", DURATION},
    {EVENT, "tdur", THREAD_DURATION},
    {EVENT, "pid", PROCESS},
    {EVENT, "tid", THREAD},
    {EVENT, "id", PROFILE_ID},
    {EVENT, "args", ARGUMENTS},
    {ARGUMENTS, "name", TITLE},
    {ARGUMENTS, "avg ms", AVERAGE},
    {ARGUMENTS, "data", DATA},
    {DATA, "startTime", V8_START},
    {DATA, "timeDeltas", V8_DELTAS},
    {DATA, "cpuProfile", CPU_PROFILE},
    V8_PROFILE_RULES(CPU_PROFILE),

    /* If another profile was appended to a list with no closing bracket, it looks like one more event. These keys give
     * it away. */
    {EVENT, "traceEvents", JOINED_PROFILE},
    {EVENT, "nodes", JOINED_PROFILE},
    {EVENT, "head", JOINED_PROFILE},
    {EVENT, "profiles", JOINED_PROFILE},

    /* Frames and samples may also be listed beside the events. */
    {JSON_TOP, "stackFrames", LISTED_FRAMES},
    {LISTED_FRAMES, JSON_ANY_KEY, LISTED_FRAME},
    {LISTED_FRAME, "name", LISTED_NAME},
    {LISTED_FRAME, "parent", LISTED_PARENT},
    {JSON_TOP, "samples", LISTED_SAMPLES},
    {LISTED_SAMPLES, JSON_ELEMENT, LISTED_SAMPLE},
    {LISTED_SAMPLE, "sf", LISTED_SAMPLE_FRAME},
    {LISTED_SAMPLE, "ts", LISTED_SAMPLE_TIME},
    {LISTED_SAMPLE, "tid", LISTED_SAMPLE_THREAD},
    {0},
};

/* The members of an event come in any order, so they are kept until it closes. */
struct event {
    /* X is a whole span, B and E begin and end one, b, e and S are asynchronous, P is a profile's, and M is metadata.
     */
    char phase;
    name_id process, thread;
    int64_t time_ns, duration_ns;
    bool has_time, has_duration, has_bad_duration, has_average, has_data, has_joined_profile;
};

/* Events in a row are mostly of one process and thread, so the last id of each is remembered. */
struct last_id {
    struct buffer text;
    name_id name;
};

struct reader {
    struct v8_reader v8; /* its profile holds any samples and nodes of the current event */
    struct trace trace;
    struct event event;
    struct buffer name, title, profile_id; /* these are the current event's */
    struct last_id last_process, last_thread;
    name_id zero; /* stands for an id that is left out */
};

static bool is_telling(struct slice line)
{
    return json_kind_of_line(line) == JSON_TRACE;
}

static enum match probe(const struct head *head)
{
    return json_probe(head, JSON_TRACE);
}

/* The profile of the frames and samples that are listed beside the events. */
static struct v8_profile *listed_profile(struct reader *reader)
{
    return &trace_sampled(&reader->trace, LISTED_PROFILE)->profile;
}

/* Adds a `Profile` or `ProfileChunk` event to its profile. DevTools writes the first on the profiled thread and the
 * chunks on another, so they may come in either order. */
static void add_profile_part(struct reader *reader)
{
    const struct event *event = &reader->event;
    name_id id = sink_name(reader->trace.sink, buffer_slice(&reader->profile_id));
    struct sampled *sampled = trace_sampled(&reader->trace, (uint64_t)event->process << 32 | id);
    if (reader->v8.profile.has_start)
        sampled->track = trace_track_place(&reader->trace, event->process, event->thread);
    else if (!sampled->profile.has_start && !sampled->profile.samples.count)
        sampled->profile.start_ns = event->time_ns; /* the best guess, in case the opening event was lost */
    v8_append(&sampled->profile, &reader->v8.profile);
}

/* Older versions of Chrome put a thread's whole profile in one event. */
static void add_whole_profile(struct reader *reader)
{
    struct sampled sampled = {.track = trace_track_place(&reader->trace, reader->event.process, reader->event.thread)};
    v8_append(&sampled.profile, &reader->v8.profile);
    VEC_NEXT(reader->trace.sampled) = sampled;
}

static void add_span(struct reader *reader, struct slice name)
{
    const struct event *event = &reader->event;
    struct trace *trace = &reader->trace;
    int64_t time = event->time_ns, end = time;
    if (!event->has_time ||
        (event->phase == 'X' && (event->has_bad_duration || __builtin_add_overflow(time, event->duration_ns, &end)))) {
        json_parser_stop(reader->v8.parser, "an event has no usable time");
        return;
    }
    /* clang ends a trace with `Total ...` events that sum up the others. They would count the same time twice. */
    if (event->has_average && slice_starts(name, "Total "))
        return;
    struct track *track = trace_track(trace, event->process, event->thread);
    trace->first_ns = MIN(trace->first_ns, time);
    trace->last_ns = MAX(trace->last_ns, end);
    if (event->phase == 'E') {
        spans_leave(&track->spans, time);
        return;
    }
    name_id frame = json_name(trace->sink, name.size ? name : SLICE("[unknown]"));
    if (event->phase == 'X')
        spans_add(&track->spans, frame, time, end);
    else if (event->phase == 'B')
        spans_enter(&track->spans, frame, time);
    else if (event->phase == 'b')
        VEC_NEXT(track->open_sources) = time;
    else if (track->open_sources.count)
        spans_add(&track->spans, frame, track->open_sources.items[--track->open_sources.count], time);
}

static void add_event(struct reader *reader)
{
    const struct event *event = &reader->event;
    struct slice name = buffer_slice(&reader->name);
    char phase = event->phase;
    /* Since version 19, clang writes the time spent in a header as an asynchronous pair. */
    bool is_source = (phase == 'b' || phase == 'e') && slice_is(name, "Source");
    if (phase == 'X' || phase == 'B' || phase == 'E' || is_source)
        add_span(reader, name);
    else if (slice_is(name, "CpuProfile"))
        add_whole_profile(reader);
    else if (phase == 'P' && slice_starts(name, "Profile"))
        add_profile_part(reader);
    else if (phase == 'M' && slice_ends(name, "_name") && reader->title.size)
        trace_track(&reader->trace, event->process, slice_is(name, "thread_name") ? event->thread : NO_NAME)->title =
            json_name(reader->trace.sink, buffer_slice(&reader->title));
    else if (phase == 'b' || phase == 'S')
        reader->trace.has_async = true;
    else if (!phase && event->has_joined_profile)
        json_parser_stop(reader->v8.parser, "another profile is inside this trace, whose list was not closed");
}

/* Interns the id of a process or thread, which may be a number or any text. */
static name_id read_id(struct reader *reader, struct last_id *last, struct slice text)
{
    if (!text.size)
        return reader->zero;
    if (!slice_equal(text, buffer_slice(&last->text))) {
        buffer_set(&last->text, text);
        last->name = json_name(reader->trace.sink, text);
    }
    return last->name;
}

static void read_listed_value(struct reader *reader, unsigned place, struct slice text)
{
    struct sink *sink = reader->trace.sink;
    struct v8_profile *profile = listed_profile(reader);
    if (place == LISTED_NAME)
        VEC_LAST(profile->nodes).name = slice_is(text, "[root]") ? NO_NAME : json_name(sink, text);
    else if (place == LISTED_PARENT && text.size && !slice_is(text, "-1"))
        VEC_NEXT(profile->calls) = (struct v8_call){v8_read_id(sink, text), VEC_LAST(profile->nodes).id};
    else if (place == LISTED_SAMPLE_FRAME)
        VEC_LAST(profile->samples) = v8_read_id(sink, text);
    else if (place == LISTED_SAMPLE_THREAD && sink_wants_threads(sink))
        VEC_LAST(reader->trace.listed_threads) = read_id(reader, &reader->last_thread, text);
    else if (place == LISTED_SAMPLE_TIME && !json_number(text, 3, &VEC_LAST(profile->times_ns)))
        json_parser_stop(reader->v8.parser, "a sample has no usable time");
}

static void read_value(void *state, unsigned place, struct slice text)
{
    struct reader *reader = state;
    struct event *event = &reader->event;
    switch (place) {
    case PHASE:
        event->phase = slice_at(text, 0);
        break;
    case NAME:
        buffer_set(&reader->name, text);
        break;
    case TIME:
        event->has_time = json_number(text, 3, &event->time_ns);
        break;
    case DURATION:
    case THREAD_DURATION:
        if (!event->has_duration)
            event->has_bad_duration = !json_number(text, 3, &event->duration_ns);
        event->has_duration |= place == DURATION;
        break;
    case PROCESS:
        event->process = read_id(reader, &reader->last_process, text);
        break;
    case THREAD:
        event->thread = read_id(reader, &reader->last_thread, text);
        break;
    case PROFILE_ID:
        buffer_set(&reader->profile_id, text);
        break;
    case TITLE:
        buffer_set(&reader->title, text);
        break;
    case AVERAGE:
        event->has_average = true;
        break;
    case JOINED_PROFILE:
        event->has_joined_profile = true;
        break;
    default:
        if (place >= LISTED_FRAMES)
            read_listed_value(reader, place, text);
        else
            v8_read_value(&reader->v8, place, text);
    }
}

static void read_open(void *state, unsigned place)
{
    struct reader *reader = state;
    if (place == EVENT) {
        reader->event = (struct event){.process = reader->zero, .thread = reader->zero};
        reader->name.size = reader->title.size = reader->profile_id.size = 0;
    } else if (place == DATA) {
        reader->event.has_data = true;
    } else if (place == LISTED_FRAME) {
        struct v8_profile *profile = listed_profile(reader);
        struct sink *sink = reader->trace.sink;
        VEC_NEXT(profile->nodes) = (struct v8_node){v8_read_id(sink, json_parser_key(reader->v8.parser)),
                                                    .name = sink_name(sink, SLICE("[unknown]"))};
    } else if (place == LISTED_SAMPLE) {
        struct v8_profile *profile = listed_profile(reader);
        VEC_NEXT(profile->samples) = V8_NO_ID;
        VEC_NEXT(profile->times_ns) = 0;
        if (sink_wants_threads(reader->trace.sink))
            VEC_NEXT(reader->trace.listed_threads) = NO_NAME;
    } else if (place < V8_PLACES_END) {
        v8_read_open(&reader->v8, place);
    }
}

static void read_close(void *state, unsigned place)
{
    struct reader *reader = state;
    if (place == EVENT) {
        add_event(reader);
        if (reader->event.has_data)
            v8_clear(&reader->v8.profile);
    } else if (place < V8_PLACES_END) {
        v8_read_close(&reader->v8, place);
    }
}

static const struct json_grammar grammar = {rules,     v8_rules,   read_value,
                                            read_open, read_close, .allows_open_lists = true};

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {{sink, json_parser_new(&grammar, &reader)}, .zero = sink_name(sink, SLICE("0"))};
    for (bool has_document = true; has_document;) {
        reader.trace = (struct trace){sink, .first_ns = INT64_MAX, .last_ns = INT64_MIN};
        has_document = json_read_document(sink, JSON_TRACE, reader.v8.parser);
        if (has_document)
            trace_emit(&reader.trace);
        trace_free(&reader.trace);
    }
    json_parser_free(reader.v8.parser);
    v8_reader_free(&reader.v8);
    buffer_free(&reader.name);
    buffer_free(&reader.title);
    buffer_free(&reader.profile_id);
    buffer_free(&reader.last_process.text);
    buffer_free(&reader.last_thread.text);
}

const struct format format_chrome_trace = {
    .name = "chrome-trace",
    .summary = "Chrome trace events, also from clang -ftime-trace",
    .aliases = "chrome-tracing",
    .is_telling = is_telling,
    .probe = probe,
    .parse = parse,
};
