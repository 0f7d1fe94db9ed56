/* From a sample's addresses, or its copy of the stack, to named frames. One thread's own. */
#pragma once

#include "collapse/formats/perf/sample.h"
#include "collapse/formats/perf/scheduler.h"
#include "collapse/formats/perf/tasks.h"

/* A sample with what was true of its thread when it was taken. */
struct placed_sample {
    struct perf_sample sample;
    const struct space *space;
    uint64_t moment;
    name_id root;
    thread_id thread;
    bool in_java;
    enum activity activity; /* if it is set, this is a mark and no sample */
};

struct resolver *resolver_new(const struct tasks *tasks, struct sink *sink);
void resolver_free(struct resolver *resolver);

/* Pushes the sample's frames, root first, and gives its chain_check_tag(). */
uint64_t resolver_push(struct resolver *resolver, const struct placed_sample *placed);

/* Asks for the memory that resolver_push() will first read of a sample. */
void resolver_prefetch(const struct perf_sample *sample);
