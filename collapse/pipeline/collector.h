/* The profile while it is being read. All inputs and threads share it, under its locks. */
#pragma once

#include "collapse/pipeline/metric_table.h"

#include <pthread.h>
#include <regex.h>

struct collector {
    const struct read_options *options;
    struct profile *profile;

    pthread_mutex_t names_lock; /* of the profile's names and frames, though a name can be found without it */

    pthread_mutex_t lock; /* of all below, and of the rest of the profile. It is taken first. */
    struct metric_table metrics;
    struct names *thread_keys;
    VEC(bool) selected_threads; /* by number: whether --thread keeps it */
    VEC(regex_t) thread_patterns;
    bool lacks_times, lacks_log; /* some weight came without a time; or without a thread as well */
    size_t log_limit;            /* the size at which the log is next coarsened */
    VEC(struct summary {
        const struct family *family;
        void *values;
    })
    summaries;
};

/* `is_in_order` promises that inputs are read one after another. */
void collector_init(struct collector *collector, const struct read_options *options, bool is_in_order);

/* Gives up the profile, or NULL if the inputs do not make one. */
struct profile *collector_finish(struct collector *collector, struct diag *diag);

/* These take their locks themselves. A name must hold no semicolon or newline. */
name_id collector_name(struct collector *collector, struct slice text);
struct slice collector_text(struct collector *collector, name_id name);
thread_id collector_thread(struct collector *collector, struct thread thread);

/* The frame with the details of `more` where that has them. */
frame_id collector_describe(struct collector *collector, frame_id id, struct frame more);

/* With `lock` held. */
void *collector_summary(struct collector *collector, const struct family *family);
void collector_log(struct collector *collector, const struct sample *sample);
