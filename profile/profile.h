/* A profile: frames, metrics, one call tree and, if an output needs them, samples and threads. It owns all of them. */
#pragma once

#include "core/map.h"
#include "profile/sample_log.h"

enum { MAX_DEPTH = 100000 };

/* The frame of weight that has no other. */
#define NO_STACK "[no stack]"

/* The last frame of a stack that was off the processor. */
#define BLOCKED_FRAME "[blocked]"
#define PREEMPTED_FRAME "[preempted]"

struct metric {
    name_id name, unit;           /* NO_NAME if not known */
    uint64_t samples[SIDE_COUNT]; /* how many the profiler took; 0 if that is not known */
    /* If a filter has dropped weight: the mean weight of a sample until then, in the tree's units. Otherwise 0. */
    double unfiltered_sample_weight[SIDE_COUNT];
    /* If Before was scaled to match After: both totals as they were until then, before any filter. Otherwise 0. */
    struct decimal real_totals[SIDE_COUNT];
};

static inline bool metric_is_scaled(const struct metric *metric)
{
    return metric->real_totals[BEFORE].digits != 0;
}

/* What the weights of Before were multiplied by. */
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
    name_id format; /* of the inputs, for the user to read */

    struct map full_paths;          /* from a frame's shortened file to its path in the input; never written out */
    VEC(struct source_line) source; /* only with --source; each file's lines are together and in order */

    struct sample_log log;
    VEC(struct thread) threads; /* by number, from 1 */
    bool keeps_order;           /* the log was kept whole, for a flame chart */
    bool is_chart;              /* the tree was made from that log */
};

struct profile *profile_new(void);
void profile_free(struct profile *profile);

/* Adds a sentence to the caveat, unless it is there. */
void profile_add_caveat(struct profile *profile, const char *sentence);

/* Keeps only these metrics, in this order, in the tree and in the log. */
void profile_keep_metrics(struct profile *profile, const size_t *metrics, size_t count);

static inline const struct metric *profile_shown_metric(const struct profile *profile)
{
    return &profile->metrics.items[0];
}

/* Of a name, or of a frame. */
static inline struct slice profile_text(const struct profile *profile, name_id name)
{
    return names_text(profile->names, name);
}

static inline struct slice profile_node_name(const struct profile *profile, node_id node)
{
    return profile_text(profile, profile->tree->nodes.items[node].frame);
}
