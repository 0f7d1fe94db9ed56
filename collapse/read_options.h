/* The options that say how input is read. Both commands take them all. A family of formats has its own besides. */
#pragma once

#include "core/options.h"
#include "profile/needs.h"

/* From the earliest sample, up to but without the end. */
struct time_window {
    uint64_t from_ns, to_ns;
    bool is_set;
};

enum { MOST_FAMILIES = 8 };

struct read_options {
    const struct format *format; /* NULL to detect it */
    const char *metric;
    string_list thread_patterns;
    struct time_window time;
    struct needs needs;
    unsigned workers;  /* the threads that read; 0 for the default */
    size_t block_size; /* 0 for the default; tests make it tiny */
    bool is_trial;     /* reading only to see how well a format fits */
    bool is_live;      /* the input is being recorded now, by us */
    bool is_attached;  /* and from a process that was running already */
    bool is_embedded;  /* we are a library in another program, so we may start no process */
    bool prefers_wall; /* the default metric is the time by the clock, waits included */
    bool diff, flame_chart, no_comm, prefix_file;
    bool samples, strict, no_demangle;
    bool pid, tid, no_modules, srcline, context;

    /* Filled as options are parsed. */
    struct family_settings {
        const struct family *family;
        void *values;
    } families[MOST_FAMILIES];
};

/* Whether a metric of this name is the one that --metric asks for. */
bool read_options_ask_for(const struct read_options *options, struct slice metric);

/* The threads to use for a job. A small one is done before another thread would have started. */
unsigned workers_for(const struct read_options *options, bool is_large);

/* The threads to use when each takes whole inputs. */
unsigned workers_for_many_inputs(const struct read_options *options);
