/* speedscope's own format. Frames and units may come after their uses, so profiles wait until the end.
 *
 *     {"shared":{"frames":[{"name":"a"}]},"profiles":[{"type":"sampled","unit":"seconds","samples":[[0]],"weights":[1]}]}
 */
#include "collapse/shapes/json_reader.h"
#include "collapse/shapes/spans.h"

#define SAMPLE_END UINT32_MAX
#define LEAVE UINT32_MAX

/* A number as it was written, until its unit is known. */
struct number {
    int64_t whole;
    uint32_t billionths;
    uint32_t frame; /* of an event */
};

static const struct unit {
    const char *name, *metric, *kept_as;
    uint64_t scale; /* to the unit that it is kept in, or to millionths of that */
    unsigned decimals;
} units[] = {
    {"none", "weight", "", 1000000, 6},
    {"bytes", "bytes", "bytes", 1, 0},
    {"nanoseconds", "time", "nanoseconds", 1, 0},
    {"microseconds", "time", "nanoseconds", 1000, 0},
    {"milliseconds", "time", "nanoseconds", 1000000, 0},
    {"seconds", "time", "nanoseconds", 1000000000, 0},
};

struct listed_profile {
    name_id name;
    const struct unit *unit;
    VEC(uint32_t) frames; /* of all samples, each closed by SAMPLE_END */
    VEC(struct number) weights, events;
};

struct reader {
    struct json_reader json;
    VEC(name_id) names;
    VEC(struct listed_profile) profiles;
};

static enum match probe(const struct head *head)
{
    struct slice start = json_start(head);
    bool has_key = slice_holds(start, "speedscope.app") || slice_holds(start, "\"profiles\"") ||
                   (slice_holds(start, "\"shared\"") && slice_holds(start, "\"frames\""));
    return slice_starts(start, "{") && has_key && !slice_holds(start, "\"ph\"") ? MATCH_CERTAIN : MATCH_NO;
}

static struct number number_of(struct reader *reader, const json_t *value, uint32_t frame)
{
    double real = json_number_value(value);
    if (!json_is_number(value) || real < 0 || real > 9e18) {
        json_fail(&reader->json, "expected a time or weight of 0 or more");
        return (struct number){0};
    }
    int64_t whole = json_is_integer(value) ? json_integer_value(value) : (int64_t)real;
    return (struct number){whole, json_is_integer(value) ? 0 : (uint32_t)((real - (double)whole) * 1e9 + 0.5), frame};
}

static weight_t in_unit(struct number number, const struct unit *unit)
{
    return decimal_times((struct decimal){(weight_t)number.whole * 1000000000 + number.billionths, 9}, unit->scale);
}

static uint32_t frame_of(const json_t *index)
{
    return json_is_integer(index) ? (uint32_t)MIN((uint64_t)json_integer_value(index), SAMPLE_END - 1) : SAMPLE_END - 1;
}

static void read_profile_member(struct reader *reader, struct listed_profile *profile, struct slice key)
{
    struct json_reader *json = &reader->json;
    if (slice_is(key, "samples") && json_enter(json, '[')) {
        while (json_next_element(json)) {
            JSON_EACH(index, json)
                VEC_NEXT(profile->frames) = frame_of(index);
            VEC_NEXT(profile->frames) = SAMPLE_END;
        }
    } else if (slice_is(key, "weights")) {
        JSON_EACH(weight, json)
            VEC_NEXT(profile->weights) = number_of(reader, weight, 0);
    } else if (slice_is(key, "events")) {
        JSON_EACH(event, json)
            VEC_NEXT(profile->events) =
                number_of(reader, json_object_get(event, "at"),
                          slice_is(json_text(event, "type"), "O") ? frame_of(json_object_get(event, "frame")) : LEAVE);
    } else {
        const char *text = json_string_value(json_read(json));
        if (text && slice_is(key, "name"))
            profile->name = sink_name(json->sink, slice_of(text));
        for (size_t i = 0; text && slice_is(key, "unit") && i < COUNT_OF(units); i++)
            if (strcmp(text, units[i].name) == 0)
                profile->unit = &units[i];
    }
}

static void read_frames(struct reader *reader)
{
    struct buffer *text = &reader->json.sink->text;
    JSON_EACH(frame, &reader->json) {
        buffer_set(text, json_text(frame, "name"));
        if (json_text(frame, "file").size)
            buffer_printf(text, " (%s)", json_text(frame, "file").data);
        VEC_NEXT(reader->names) = sink_name(reader->json.sink, buffer_slice(text));
    }
}

static void read_member(struct reader *reader, struct slice key)
{
    struct json_reader *json = &reader->json;
    if (slice_is(key, "profiles") && json_enter(json, '[')) {
        while (json_next_element(json)) {
            VEC_NEXT(reader->profiles) = (struct listed_profile){.unit = units};
            if (!json_enter(json, '{'))
                json_fail(json, "expected a profile");
            while (json_next_member(json, &key))
                read_profile_member(reader, &VEC_LAST(reader->profiles), key);
        }
    } else if (slice_is(key, "shared") && json_enter(json, '{')) {
        while (json_next_member(json, &key)) {
            if (slice_is(key, "frames"))
                read_frames(reader);
            else
                json_skip(json);
        }
    } else {
        json_skip(json);
    }
}

static name_id name_of(const struct reader *reader, uint32_t frame)
{
    if (frame < reader->names.count)
        return reader->names.items[frame];
    sink_fail(reader->json.sink, "a profile names a frame that is not there");
    return NO_NAME;
}

static void emit_samples(const struct reader *reader, const struct listed_profile *profile)
{
    struct sink *sink = reader->json.sink;
    size_t depth = sink->stack.count, sample = 0;
    sink->time_ns = strcmp(profile->unit->metric, "time") == 0 ? 0 : NO_TIME;
    VEC_EACH(frame, profile->frames) {
        if (*frame != SAMPLE_END) {
            sink_push(sink, name_of(reader, *frame));
        } else if (sample == profile->weights.count) {
            sink_fail(sink, "a profile has fewer weights than samples");
        } else {
            weight_t weight = in_unit(profile->weights.items[sample++], profile->unit);
            sink_emit_to(sink, AFTER,
                         sink->options->samples ? decimal_whole(1) : (struct decimal){weight, profile->unit->decimals});
            sink_truncate(sink, depth);
            sink->time_ns += sink->time_ns == NO_TIME ? 0 : (uint64_t)weight;
        }
    }
}

static void emit_events(const struct reader *reader, const struct listed_profile *profile)
{
    struct spans spans = {0};
    VEC_EACH(event, profile->events) {
        weight_t time = in_unit(*event, profile->unit);
        if (time > INT64_MAX)
            sink_fail(reader->json.sink, "overflow: an event's time is past 63 bits");
        else if (event->frame == LEAVE)
            spans_leave(&spans, (int64_t)time);
        else
            spans_enter(&spans, name_of(reader, event->frame), (int64_t)time);
    }
    spans_emit(&spans, reader->json.sink, profile->unit->decimals, strcmp(profile->unit->metric, "time") == 0);
    spans_free(&spans);
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {{sink}};
    json_begin(&reader.json);
    json_enter(&reader.json, '{');
    for (struct slice key; json_next_member(&reader.json, &key);)
        read_member(&reader, key);
    json_end(&reader.json);
    VEC_EACH(profile, reader.profiles) {
        bool counts = sink->options->samples && !profile->events.count;
        sink->metric = sink_metric(sink, slice_of(counts ? "samples" : profile->unit->metric),
                                   slice_of(counts ? "samples" : profile->unit->kept_as));
        sink->thread++;
        sink_truncate(sink, 0);
        if (profile->name && reader.profiles.count > 1)
            sink_push_process(sink, profile->name);
        emit_samples(&reader, profile);
        emit_events(&reader, profile);
        free(profile->frames.items);
        free(profile->weights.items);
        free(profile->events.items);
    }
    free(reader.profiles.items);
    free(reader.names.items);
}

const struct format format_speedscope = {
    .name = "speedscope",
    .summary = "speedscope files",
    .probe = probe,
    .parse = parse,
};
