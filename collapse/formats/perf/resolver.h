/* Turns a sample's addresses, or its copy of the stack, into named frames. Each worker has its own resolver. */
#pragma once

#include "collapse/formats/perf/sample.h"
#include "collapse/formats/perf/scheduler.h"
#include "collapse/formats/perf/tasks.h"

/* A sample, together with its thread's name and mappings as they were when it was taken. */
struct placed_sample {
    struct perf_sample sample;
    const struct space *space;
    uint64_t moment;
    name_id root;
    thread_id thread;
    bool in_java;
    enum activity activity; /* if set, this is only a mark for waits.h, and has no frames */
};

struct resolver *resolver_new(const struct tasks *tasks, struct sink *sink);
void resolver_free(struct resolver *resolver);

/* Pushes the sample's frames, root first, and gives its chain_check_tag(). */
uint64_t resolver_push(struct resolver *resolver, const struct placed_sample *placed);

/* Prefetches the parts of a sample that resolver_push() will read first. */
void resolver_prefetch(const struct perf_sample *sample);
