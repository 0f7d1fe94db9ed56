/* The options that say how input is read. Both commands take them all. */
#pragma once

#include "core/options.h"

/* From the first sample, up to but without the end. */
struct time_window {
    uint64_t from_ns, to_ns;
    bool is_set;
};

struct read_options {
    const struct format *format; /* NULL to detect it */
    const char *metric;
    unsigned threads;  /* 0 for the default */
    size_t block_size; /* 0 for the default; tests make it tiny */
    bool is_trial;     /* reading only to see how well a format fits */
    bool is_live;      /* the input is being recorded now, by us */
    bool is_attached;  /* and from a process that was running already */
    struct time_window time;
    bool diff, flame_chart, no_comm, prefix_file;
    bool samples, strict, no_diff, no_demangle;
    bool pid, tid, kernel, jit, all, addrs, srcline;
    bool inlines, no_inlines, context;
    const char *symfs;
    bool include_offset, no_modules;
    bool no_thread_names, shorten_packages, no_packages;
    string_list labels, states;
};

extern const struct option_spec read_option_specs[], perf_option_specs[], other_option_specs[];

void read_options_free(struct read_options *options);

/* The threads to use for a job. A small one is done before another thread would have started. */
unsigned threads_for(const struct read_options *options, bool is_large);
