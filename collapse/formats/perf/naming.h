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

/* Returns the name of a thread's root frame: `shop`, or `shop-4100/4101` with --tid. `pid` is empty if perf did not
 * give it. */
name_id perf_name_thread(struct sink *sink, struct slice comm, struct slice pid, struct slice tid);

static inline bool perf_is_java(struct slice comm)
{
    return slice_starts(comm, "java");
}

/* Returns the frame's hash in the sink's name cache. A reader can work it out early, to prefetch the entry. */
uint64_t perf_hash_frame(const struct sink *sink, const struct perf_frame *frame);

/* Pushes the frame, or several for an inline chain, outermost first. Gives its frame_traits. */
unsigned perf_push_hashed_frame(struct sink *sink, const struct perf_frame *frame, uint64_t hash, bool in_java);

static inline unsigned perf_push_frame(struct sink *sink, const struct perf_frame *frame, bool in_java)
{
    return perf_push_hashed_frame(sink, frame, perf_hash_frame(sink, frame), in_java);
}

/* Adds a location such as `shop.c:41` to the frame on top of the stack. Where perf knows no line, it prints something
 * like `libc.so.6[2724a]`; that is used as the file, but only if the output needs every frame's line. */
void perf_add_source_line(struct sink *sink, struct slice location);

/* Returns the metric for an event's samples. `event` is empty if perf did not give it, and the metric then has no
 * name. */
struct metric_id perf_metric(struct sink *sink, struct slice event, bool has_period);
