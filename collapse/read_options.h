/* The options that say how input is read. stackcollapse and flamegraph both take all of them. A family of formats may
 * have further options of its own. */
#pragma once

#include "core/options.h"
#include "profile/needs.h"

/* The times that --time keeps, counted from the earliest sample. `from_ns` is included, and `to_ns` is not. */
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
    bool is_live;      /* this program is recording the input right now */
    bool is_attached;  /* it is recording a process that was already running */
    bool is_embedded;  /* this code is running as a library, so it must not start a process */
    bool prefers_wall; /* the default metric is wall-clock time, which includes waits */
    bool diff, flame_chart, no_comm, prefix_file;
    bool samples, strict, no_demangle;
    bool pid, tid, no_modules, srcline, context;

    /* Each family's own options, which are added here as they are parsed. */
    struct family_settings {
        const struct family *family;
        void *values;
    } families[MOST_FAMILIES];
};

/* Options that read on one thread, and keep all that any output could need later. */
extern const struct read_options keep_everything;

/* Whether a metric of this name is the one that --metric asks for. */
bool read_options_ask_for(const struct read_options *options, struct slice metric);

/* Returns how many threads to use for one piece of work. Unless --threads says otherwise, small work gets one, because
 * it would be finished before a second thread had started. */
unsigned workers_for(const struct read_options *options, bool is_large);

/* Returns how many threads to use when there are so many inputs that each thread reads whole ones. */
unsigned workers_for_many_inputs(const struct read_options *options);
