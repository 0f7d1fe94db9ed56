/* How perf's threads, frames and events are named, whether they come from text or from perf.data. */
#pragma once

#include "collapse/formats/perf/health.h"
#include "collapse/formats/perf/options.h"

struct perf_frame {
    struct slice address; /* in hex */
    struct slice symbol;  /* without its offset; empty if unknown */
    struct slice module;
    struct slice offset; /* in hex, from the start of the symbol; empty if not known */
};

/* `pid` is empty if perf did not give it. */
name_id perf_name_thread(struct sink *sink, struct slice comm, struct slice pid, struct slice tid);

static inline bool perf_is_java(struct slice comm)
{
    return slice_starts(comm, "java");
}

/* Where the sink's name cache keeps the frame. A reader that knows this early can have the entry prefetched. */
uint64_t perf_hash_frame(const struct sink *sink, const struct perf_frame *frame);

/* Pushes the frame, or several for an inline chain, outermost first. Gives its frame_traits. */
unsigned perf_push_hashed_frame(struct sink *sink, const struct perf_frame *frame, uint64_t hash, bool in_java);

static inline unsigned perf_push_frame(struct sink *sink, const struct perf_frame *frame, bool in_java)
{
    return perf_push_hashed_frame(sink, frame, perf_hash_frame(sink, frame), in_java);
}

/* Gives the frame on top a `file:line`, or, if lines were asked for, what perf prints where it has none. */
void perf_add_source_line(struct sink *sink, struct slice location);

/* `event` is empty if perf did not give it. */
struct metric_id perf_metric(struct sink *sink, struct slice event, bool has_period);
