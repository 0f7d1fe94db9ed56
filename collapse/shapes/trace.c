#include "collapse/shapes/trace.h"

uint32_t trace_track_place(struct trace *trace, name_id process, name_id thread)
{
    uint64_t key = (uint64_t)process << 32 | thread;
    uint32_t place = map_get(&trace->track_places, key);
    if (place)
        return place;
    VEC_NEXT(trace->tracks) = (struct track){process, thread};
    map_put(&trace->track_places, key, (uint32_t)trace->tracks.count);
    return (uint32_t)trace->tracks.count;
}

struct track *trace_track(struct trace *trace, name_id process, name_id thread)
{
    uint32_t place = trace_track_place(trace, process, thread);
    return &trace->tracks.items[place - 1];
}

struct sampled *trace_sampled(struct trace *trace, uint64_t key)
{
    if (!map_get(&trace->sampled_places, key)) {
        VEC_NEXT(trace->sampled) = (struct sampled){0};
        map_put(&trace->sampled_places, key, (uint32_t)trace->sampled.count);
    }
    return &trace->sampled.items[map_get(&trace->sampled_places, key) - 1];
}

static void push_title(struct sink *sink, const char *kind, name_id id, name_id title, bool shows_id)
{
    if (title && !shows_id)
        sink_push_process(sink, title);
    else
        sink_push_process(sink, sink_name_printf(sink, "%s %s", title ? sink_text(sink, title).data : kind,
                                                 sink_text(sink, id).data));
}

static thread_id thread_of(struct sink *sink, const struct track *track)
{
    return sink_thread(sink, sink_text(sink, track->title), sink_text(sink, track->thread),
                       sink_text(sink, track->process));
}

static void begin_track(struct trace *trace, uint32_t place)
{
    struct sink *sink = trace->sink;
    sink_truncate(sink, 0);
    sink->thread = NO_THREAD;
    if (!place)
        return;
    const struct track *track = &trace->tracks.items[place - 1];
    uint32_t process = map_get(&trace->track_places, (uint64_t)track->process << 32);
    sink->thread = thread_of(sink, track);
    push_title(sink, "process", track->process, process ? trace->tracks.items[process - 1].title : NO_NAME,
               sink->options->pid || sink->options->tid);
    push_title(sink, "thread", track->thread, track->title, sink->options->tid);
}

/* A sample of LISTED_PROFILE gives only its thread's id. This looks for the thread's name and process among the
 * tracks. */
static void find_listed_threads(struct trace *trace)
{
    struct map tracks_by_id = {0};
    for (uint32_t i = 0; i < trace->tracks.count; i++)
        if (trace->tracks.items[i].thread)
            map_put(&tracks_by_id, trace->tracks.items[i].thread, i + 1);
    struct v8_profile *profile = &trace_sampled(trace, LISTED_PROFILE)->profile;
    VEC_EACH(id, trace->listed_threads) {
        uint32_t place = map_get(&tracks_by_id, *id);
        struct track unnamed = {.thread = *id};
        VEC_NEXT(profile->threads) = thread_of(trace->sink, place ? &trace->tracks.items[place - 1] : &unnamed);
    }
    map_free(&tracks_by_id);
}

static void emit_samples(struct trace *trace)
{
    if (trace->listed_threads.count)
        find_listed_threads(trace);
    VEC_EACH(sampled, trace->sampled) {
        begin_track(trace, sampled->track);
        v8_emit(&sampled->profile, trace->sink);
    }
}

static void emit_events(struct trace *trace)
{
    struct sink *sink = trace->sink;
    for (uint32_t i = 0; i < trace->tracks.count; i++) {
        struct track *track = &trace->tracks.items[i];
        if (!track->thread)
            continue;
        begin_track(trace, i + 1);
        VEC_EACH(start, track->open_sources)
            spans_enter(&track->spans, sink_name(sink, SLICE("Source")), *start);
        spans_emit(&track->spans, sink);
    }
    if (trace->has_async)
        sink_note(sink, "asynchronous events belong to no stack, and were left out");
}

void trace_emit(struct trace *trace)
{
    struct sink *sink = trace->sink;
    bool has_samples = false, has_events = trace->first_ns != INT64_MAX;
    /* Threads are emitted one after another, but they and both metrics share one clock. */
    VEC_EACH(sampled, trace->sampled) {
        has_samples |= sampled->profile.samples.count > 0;
        v8_cover_time(&sampled->profile, sink);
    }
    if (has_events)
        sink_cover_time(sink, sink_signed_time(trace->first_ns), sink_signed_time(trace->last_ns));

    struct metric_id metrics[2];
    void (*emitters[2])(struct trace *);
    bool wanted[2];
    size_t count = 0;
    if (has_samples) {
        emitters[count] = emit_samples;
        metrics[count++] =
            sink_metric(sink, SLICE("samples"), sink->options->samples ? SLICE("samples") : SLICE("microseconds"));
    }
    if (has_events) {
        emitters[count] = emit_events;
        metrics[count++] = sink_metric(sink, SLICE("events"), SLICE("microseconds"));
    }
    if (count)
        sink_offer_metrics(sink, metrics, count, 0, wanted);
    for (size_t i = 0; i < count; i++) {
        sink->metric = metrics[i];
        if (wanted[i])
            emitters[i](trace);
    }
}

void trace_free(struct trace *trace)
{
    VEC_EACH(track, trace->tracks) {
        spans_free(&track->spans);
        free(track->open_sources.items);
    }
    VEC_EACH(sampled, trace->sampled)
        v8_free(&sampled->profile);
    free(trace->tracks.items);
    free(trace->sampled.items);
    free(trace->listed_threads.items);
    map_free(&trace->track_places);
    map_free(&trace->sampled_places);
}
