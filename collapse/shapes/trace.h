/* What a Chrome trace holds once it is read: threads with their events, and sampled profiles. */
#pragma once

#include "collapse/shapes/spans.h"
#include "collapse/shapes/v8_profile.h"

/* A thread, or a whole process if `thread` is NO_NAME. `process` and `thread` are ids, and `title` is its name. */
struct track {
    name_id process, thread, title;
    struct spans spans;
    VEC(int64_t) open_sources; /* the times of clang's Source events that have not ended */
};

struct sampled {
    struct v8_profile profile;
    uint32_t track; /* the track's place, or 0 if the profile is not of one thread */
};

/* What one document holds. */
struct trace {
    struct sink *sink;
    struct map track_places, sampled_places; /* from a key to its place: an index below, plus one */
    VEC(struct track) tracks;
    VEC(struct sampled) sampled;
    VEC(name_id) listed_threads; /* the thread's id for each sample of LISTED_PROFILE, if threads are wanted */
    int64_t first_ns, last_ns;   /* the times that the events cover; start them at INT64_MAX and INT64_MIN */
    bool has_async;
};

/* A trace may list frames and samples outside its events, under `stackFrames` and `samples`. This is the key of the
 * profile that they make. */
enum { LISTED_PROFILE };

/* These three find a track or a sampled profile, and add it if it is new. A place is an index plus one. A pointer is
 * valid only until the next call. */
uint32_t trace_track_place(struct trace *trace, name_id process, name_id thread);
struct track *trace_track(struct trace *trace, name_id process, name_id thread);
struct sampled *trace_sampled(struct trace *trace, uint64_t key);

/* Emits the trace. Samples and events cover the same time and must not be added up, so they are two metrics. Only those
 * that the output can use are emitted. */
void trace_emit(struct trace *trace);

void trace_free(struct trace *trace);
