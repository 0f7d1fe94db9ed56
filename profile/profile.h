/* A profile: frames, metrics, one call tree and, if an output needs them, samples and threads. It owns all of them. */
#pragma once

#include "core/map.h"
#include "profile/sample_log.h"

enum { MAX_DEPTH = 100000 };

/* The frame that takes the weight of a stack with no frames. */
#define NO_STACK "[no stack]"

/* The last frame of a stack that was off the processor. */
#define BLOCKED_FRAME "[blocked]"
#define PREEMPTED_FRAME "[preempted]"

static inline bool is_wait_frame(struct slice name)
{
    return slice_is(name, BLOCKED_FRAME) || slice_is(name, PREEMPTED_FRAME);
}

struct metric {
    name_id name, unit;           /* NO_NAME if not known */
    uint64_t samples[SIDE_COUNT]; /* how many the profiler took; 0 if that is not known */
    /* The mean weight of a sample, in the tree's units, before a filter dropped some stacks. 0 if none were dropped. */
    double unfiltered_sample_weight[SIDE_COUNT];
    /* The totals as they were measured, before --normalize scaled Before and before any filter. 0 if not scaled. */
    struct decimal real_totals[SIDE_COUNT];
};

static inline bool metric_is_scaled(const struct metric *metric)
{
    return metric->real_totals[BEFORE].digits != 0;
}

/* Returns the factor that --normalize multiplied Before's weights by, or 1. */
static inline double metric_scale(const struct metric *metric)
{
    return metric_is_scaled(metric)
               ? decimal_to_double(metric->real_totals[AFTER]) / decimal_to_double(metric->real_totals[BEFORE])
               : 1;
}

/* One line of a source file. */
struct source_line {
    name_id file; /* as the frames have it */
    uint32_t number;
    name_id text;
    bool is_newer; /* the file was changed after the recording */
};

struct profile {
    struct names *names;
    struct frames frames;
    struct tree *tree;
    VEC(struct metric) metrics; /* as in the tree: there is at least one, and the first is the one that is shown */
    bool differential;
    name_id caveat; /* a sentence to show with the graph */
    name_id format; /* the name of the inputs' format, for the user to read */

    struct map full_paths;          /* from a frame's shortened file to its path in the input; never written out */
    VEC(struct source_line) source; /* only with --source; each file's lines are together and in order */

    struct sample_log log;
    VEC(struct thread) threads; /* by thread_id; the entry for NO_THREAD is empty */
    bool keeps_order;           /* the log was kept whole, for a flame chart */
    bool is_chart;              /* the tree was made from that log */
};

struct profile *profile_new(void);
void profile_free(struct profile *profile);

/* Appends a sentence to the caveat, unless the caveat already holds it. */
void profile_add_caveat(struct profile *profile, const char *sentence);

/* Keeps only the metrics with these numbers, in this order, and removes the others from the tree and the log. */
void profile_keep_metrics(struct profile *profile, const size_t *metrics, size_t count);

static inline const struct metric *profile_shown_metric(const struct profile *profile)
{
    return &profile->metrics.items[0];
}

/* Returns the text of a name, or the name of a frame. The profile owns the text. */
static inline struct slice profile_text(const struct profile *profile, name_id name)
{
    return names_text(profile->names, name);
}

static inline struct slice profile_node_name(const struct profile *profile, node_id node)
{
    return profile_text(profile, profile->tree->nodes.items[node].frame);
}
