/* Chrome's trace events, which clang -ftime-trace, Node.js and many others also write:
 *
 *     {"traceEvents":[{"pid":1,"tid":1,"ph":"X","ts":18983,"dur":80,"name":"Source"},…]}
 */
#include "collapse/shapes/json_plain.h"
#include "collapse/shapes/spans.h"
#include "collapse/shapes/v8_profile.h"

/* A thread or, with its `thread` 0, a process. */
struct track {
    name_id process, thread, title;
    struct spans spans;
};

struct sampled {
    struct v8_profile profile;
    uint32_t track; /* from 1, or 0 if it is of no one thread */
};

struct reader {
    struct json_reader json;
    struct map track_places, sampled_places; /* from 1 */
    VEC(struct track) tracks;
    VEC(struct sampled) sampled;
    int64_t first_ns;
    bool has_async;
};

static enum match probe(const struct head *head)
{
    struct slice start = json_start(head);
    if (slice_holds(start, "\"traceEvents\"") || slice_holds(start, "\"ph\""))
        return MATCH_CERTAIN;
    return start.size && !head->is_whole && head->bytes.size < 4 << 20 ? MATCH_MORE : MATCH_NO;
}

/* Ids are numbers or text. */
static name_id id_of(struct sink *sink, const json_t *event, const char *key)
{
    struct slice text = json_text(event, key);
    if (text.size)
        return sink_name(sink, text);
    int64_t number = json_whole(event, key, 0);
    buffer_set(&sink->text, number < 0 ? SLICE("-") : SLICE(""));
    decimal_print(&sink->text, decimal_whole(number < 0 ? -(uint64_t)number : (uint64_t)number));
    return sink_name(sink, buffer_slice(&sink->text));
}

static uint32_t track_place(struct reader *reader, name_id process, name_id thread)
{
    uint64_t key = (uint64_t)process << 32 | thread;
    if (!map_get(&reader->track_places, key)) {
        VEC_NEXT(reader->tracks) = (struct track){process, thread};
        map_put(&reader->track_places, key, (uint32_t)reader->tracks.count);
    }
    return map_get(&reader->track_places, key);
}

static struct track *track_of(struct reader *reader, const json_t *event, bool is_thread)
{
    struct sink *sink = reader->json.sink;
    uint32_t place = track_place(reader, id_of(sink, event, "pid"), is_thread ? id_of(sink, event, "tid") : NO_NAME);
    return &reader->tracks.items[place - 1];
}

static struct sampled *sampled_of(struct reader *reader, uint64_t key)
{
    if (!map_get(&reader->sampled_places, key)) {
        VEC_NEXT(reader->sampled) = (struct sampled){0};
        map_put(&reader->sampled_places, key, (uint32_t)reader->sampled.count);
    }
    return &reader->sampled.items[map_get(&reader->sampled_places, key) - 1];
}

static void add_each(struct v8_profile *profile, const json_t *array, void (*add)(struct v8_profile *, const json_t *))
{
    for (size_t i = 0; i < json_array_size(array); i++)
        add(profile, json_array_get(array, i));
}

/* DevTools opens a profile on its thread, and sends the chunks from another. */
static void read_profile_chunk(struct reader *reader, const json_t *event)
{
    struct sink *sink = reader->json.sink;
    const json_t *data = json_object_get(json_object_get(event, "args"), "data"),
                 *chunk = json_object_get(data, "cpuProfile");
    const json_t *nodes = json_object_get(chunk, "nodes");
    name_id process = id_of(sink, event, "pid");
    struct sampled *sampled = sampled_of(reader, (uint64_t)process << 32 | id_of(sink, event, "id"));
    if (json_scaled(json_object_get(data, "startTime"), 1000, &sampled->profile.start_ns))
        sampled->track = track_place(reader, process, id_of(sink, event, "tid"));
    for (size_t i = 0; i < json_array_size(nodes); i++)
        v8_add_node(&sampled->profile, sink, json_array_get(nodes, i));
    add_each(&sampled->profile, json_object_get(chunk, "samples"), v8_add_sample);
    add_each(&sampled->profile, json_object_get(data, "timeDeltas"), v8_add_delta);
}

static void add_span(struct reader *reader, struct track *track, char phase, struct slice name, int64_t time,
                     int64_t end)
{
    reader->first_ns = MIN(reader->first_ns, time);
    if (phase == 'E') {
        spans_leave(&track->spans, time);
        return;
    }
    name_id frame = sink_name(reader->json.sink, name.size ? name : SLICE("[unknown]"));
    if (phase == 'B')
        spans_enter(&track->spans, frame, time);
    else
        spans_add(&track->spans, frame, time, end);
}

static void read_span(struct reader *reader, const json_t *event, char phase, struct slice name)
{
    int64_t time, length = 0, end;
    const json_t *stated = json_object_get(event, json_object_get(event, "dur") ? "dur" : "tdur");
    if (!json_scaled(json_object_get(event, "ts"), 1000, &time) ||
        (phase == 'X' && stated && !json_scaled(stated, 1000, &length)) || __builtin_add_overflow(time, length, &end)) {
        json_fail(&reader->json, "the event before this has no usable time");
        return;
    }
    /* clang ends with sums of the events above, each on a thread of its own. */
    if (!slice_starts(name, "Total ") || !json_object_get(json_object_get(event, "args"), "avg ms"))
        add_span(reader, track_of(reader, event, true), phase, name, time, end);
}

static bool take_plain_id(struct slice *id)
{
    return (id->size <= 18 && slice_all(*id, is_digit)) || json_plain_text(id);
}

/* Takes the next event if it is a span with nothing unusual about it. */
static bool read_plain_span(struct reader *reader)
{
    enum { PHASE, NAME, TIME, LENGTH, PROCESS, THREAD, MEMBERS };
    const struct slice keys[] = {SLICE("ph"), SLICE("name"), SLICE("ts"), SLICE("dur"), SLICE("pid"), SLICE("tid")};
    struct slice values[MEMBERS];
    size_t size = json_plain_members(json_ahead(&reader->json), keys, MEMBERS, values);
    if (!size || !json_plain_text(&values[PHASE]))
        return false;
    char phase = values[PHASE].data[0];
    int64_t time, length = 0, end;
    if (!is_one_of(phase, "BEX") || (values[NAME].size && !json_plain_text(&values[NAME])) ||
        slice_starts(values[NAME], "Total ") || !json_plain_thousandths(values[TIME], &time) ||
        (phase == 'X' && !json_plain_thousandths(values[LENGTH], &length)) ||
        __builtin_add_overflow(time, length, &end) || !take_plain_id(&values[PROCESS]) ||
        !take_plain_id(&values[THREAD]))
        return false;
    struct sink *sink = reader->json.sink;
    uint32_t place = track_place(reader, sink_name(sink, values[PROCESS]), sink_name(sink, values[THREAD]));
    add_span(reader, &reader->tracks.items[place - 1], phase, values[NAME], time, end);
    json_advance(&reader->json, size);
    return true;
}

static void read_event(struct reader *reader, const json_t *event)
{
    char phase = slice_at(json_text(event, "ph"), 0);
    struct slice name = json_text(event, "name"), title;
    if (is_one_of(phase, "BEX"))
        read_span(reader, event, phase, name);
    else if (phase == 'P' && slice_starts(name, "Profile"))
        read_profile_chunk(reader, event);
    else if (phase == 'M' && slice_ends(name, "_name") &&
             (title = json_text(json_object_get(event, "args"), "name")).size)
        track_of(reader, event, slice_is(name, "thread_name"))->title = sink_name(reader->json.sink, title);
    reader->has_async |= is_one_of(phase, "bS");
}

static void read_events(struct reader *reader)
{
    if (!json_enter(&reader->json, '[')) {
        json_skip(&reader->json);
        return;
    }
    while (json_next_element(&reader->json))
        if (!read_plain_span(reader))
            read_event(reader, json_read(&reader->json));
}

static void read_stack_frames(struct reader *reader)
{
    uint64_t id;
    for (struct slice key; json_next_member(&reader->json, &key);) {
        const json_t *frame = json_read(&reader->json);
        struct slice name = json_text(frame, "name");
        if (slice_to_u64(key, &id))
            v8_define_node(&sampled_of(reader, 0)->profile, (int64_t)id, json_whole(frame, "parent", -1),
                           slice_is(name, "[root]") ? NO_NAME : sink_name(reader->json.sink, name));
    }
}

static void read_members(struct reader *reader)
{
    for (struct slice key; json_next_member(&reader->json, &key);) {
        if (slice_is(key, "traceEvents")) {
            read_events(reader);
        } else if (slice_is(key, "samples")) {
            JSON_EACH(sample, &reader->json) {
                v8_add_sample(&sampled_of(reader, 0)->profile, json_object_get(sample, "sf"));
                v8_add_time(&sampled_of(reader, 0)->profile, json_object_get(sample, "ts"));
            }
        } else if (slice_is(key, "stackFrames") && json_enter(&reader->json, '{')) {
            read_stack_frames(reader);
        } else {
            json_skip(&reader->json);
        }
    }
}

static void push_title(struct sink *sink, const char *kind, name_id id, name_id title, bool shows_id)
{
    if (title && !shows_id)
        sink_push_process(sink, title);
    else
        sink_push_process(sink, sink_name_printf(sink, "%s %s", title ? sink_text(sink, title).data : kind,
                                                 sink_text(sink, id).data));
}

static void begin_track(struct reader *reader, uint32_t place)
{
    struct sink *sink = reader->json.sink;
    sink_truncate(sink, 0);
    sink->thread = place;
    if (!place)
        return;
    const struct track *track = &reader->tracks.items[place - 1];
    uint32_t process = map_get(&reader->track_places, (uint64_t)track->process << 32);
    push_title(sink, "process", track->process, process ? reader->tracks.items[process - 1].title : NO_NAME,
               sink->options->pid || sink->options->tid);
    push_title(sink, "thread", track->thread, track->title, sink->options->tid);
}

/* Samples and events cover the same time, so they are two metrics. */
static void emit(struct reader *reader)
{
    struct sink *sink = reader->json.sink;
    struct metric_id metrics[2];
    size_t count = 0;
    bool has_samples = false;
    VEC_EACH(sampled, reader->sampled)
        has_samples |= sampled->profile.samples.count > 0;
    if (has_samples)
        metrics[count++] =
            sink_metric(sink, SLICE("samples"), sink->options->samples ? SLICE("samples") : SLICE("microseconds"));
    if (reader->first_ns != INT64_MAX)
        metrics[count++] = sink_metric(sink, SLICE("events"), SLICE("microseconds"));
    size_t chosen = count ? sink_choose_metric(sink, metrics, count, 0) : 0;
    for (size_t i = 0; has_samples && !chosen && i < reader->sampled.count; i++) {
        begin_track(reader, reader->sampled.items[i].track);
        v8_emit(&reader->sampled.items[i].profile, sink);
    }
    if (chosen != has_samples || chosen == count)
        return;
    /* Threads are emitted one after another, but --time counts from the first event of all. */
    sink->time_ns = (uint64_t)MAX(reader->first_ns, 0);
    sink_emit(sink, 0);
    for (uint32_t i = 0; i < reader->tracks.count; i++) {
        if (reader->tracks.items[i].thread) {
            begin_track(reader, i + 1);
            spans_emit(&reader->tracks.items[i].spans, sink, 3, 1);
        }
    }
    if (reader->has_async)
        sink_note(sink, "asynchronous events belong to no stack, and were left out");
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {{sink}, .first_ns = INT64_MAX};
    json_begin(&reader.json);
    /* The array form need not be closed, so that a program can just keep appending. */
    if ((reader.json.may_end_early = !json_enter(&reader.json, '{')))
        read_events(&reader);
    else
        read_members(&reader);
    json_end(&reader.json);
    if (!sink->failed)
        emit(&reader);
    VEC_EACH(track, reader.tracks)
        spans_free(&track->spans);
    VEC_EACH(sampled, reader.sampled)
        v8_free(&sampled->profile);
    free(reader.tracks.items);
    free(reader.sampled.items);
    map_free(&reader.track_places);
    map_free(&reader.sampled_places);
}

const struct format format_chrome_trace = {
    .name = "chrome-trace",
    .summary = "Chrome trace events, also from clang -ftime-trace",
    .aliases = "chrome-tracing",
    .probe = probe,
    .parse = parse,
};
