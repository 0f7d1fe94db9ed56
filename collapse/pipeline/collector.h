/* The profile while it is being read. All inputs and threads share it, under its locks. */
#pragma once

#include "collapse/pipeline/metric_table.h"

#include <pthread.h>
#include <regex.h>

struct collector {
    const struct read_options *options;
    struct profile *profile;

    /* Guards the profile's names and frames. names_find() may be called without it. */
    pthread_mutex_t names_lock;

    /* Guards the fields below and the rest of the profile. A thread that needs both locks takes this one first. */
    pthread_mutex_t lock;
    struct metric_table metrics;
    struct names *thread_keys;
    VEC(bool) selected_threads; /* by number: whether --thread keeps it */
    VEC(regex_t) thread_patterns;
    bool lacks_times, lacks_log; /* whether some weight had no time; whether some had neither time nor thread */
    size_t log_limit;            /* the size at which the log is next coarsened */
    VEC(struct summary {
        const struct family *family;
        void *values;
    })
    summaries;
};

/* `is_in_order` promises that inputs are read one after another. */
void collector_init(struct collector *collector, const struct read_options *options, bool is_in_order);

/* Frees the collector's own memory and returns the profile, which the caller then owns. Returns NULL if `diag` has an
 * error, from now or from earlier. */
struct profile *collector_finish(struct collector *collector, struct diag *diag);

/* These four take the locks that they need. A name must hold no semicolon or newline. */
name_id collector_name(struct collector *collector, struct slice text);
struct slice collector_text(struct collector *collector, name_id name);
thread_id collector_thread(struct collector *collector, struct thread thread);

/* Returns the frame that is `id` with each detail that is set in `more` added or replaced. */
frame_id collector_describe(struct collector *collector, frame_id id, struct frame more);

/* The caller of these two must hold `lock`. The first finds or creates a family's summary. The second adds a sample to
 * the log, and coarsens the log when it has grown too large. */
void *collector_summary(struct collector *collector, const struct family *family);
void collector_log(struct collector *collector, const struct sample *sample);
