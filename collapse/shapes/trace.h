/* What a Chrome trace holds once it is read: threads with their events, and sampled profiles. */
#pragma once

#include "collapse/shapes/spans.h"
#include "collapse/shapes/v8_profile.h"

/* A thread or, with its `thread` 0, a process. */
struct track {
    name_id process, thread, title;
    struct spans spans;
    VEC(int64_t) open_sources; /* the times of clang's Source events that have not ended */
};

struct sampled {
    struct v8_profile profile;
    uint32_t track; /* from 1, or 0 if it is of no one thread */
};

/* What one document holds. */
struct trace {
    struct sink *sink;
    struct map track_places, sampled_places; /* from 1 */
    VEC(struct track) tracks;
    VEC(struct sampled) sampled;
    VEC(name_id) listed_threads; /* the thread's id for each sample of LISTED_PROFILE, if threads are wanted */
    int64_t first_ns, last_ns;   /* of the events; INT64_MAX and INT64_MIN to start with */
    bool has_async;
};

/* The key of the profile whose frames and samples are listed beside the events. */
enum { LISTED_PROFILE };

/* These three add what is not there yet. A place counts from 1, and a pointer is good until the next call. */
uint32_t trace_track_place(struct trace *trace, name_id process, name_id thread);
struct track *trace_track(struct trace *trace, name_id process, name_id thread);
struct sampled *trace_sampled(struct trace *trace, uint64_t key);

/* Samples and events cover the same time, so they are two metrics. This emits those that the output can use. */
void trace_emit(struct trace *trace);

void trace_free(struct trace *trace);
