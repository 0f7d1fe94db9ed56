/* The metrics that the inputs offer: which are kept, which is shown, and what the user is told of the rest. */
#pragma once

#include "collapse/sink.h"
#include "core/map.h"

#define OVERFLOW_MESSAGE "overflow: the total weight is past 64 bits, or has too many digits to be exact"

struct offered_metric {
    struct metric_id id; /* for a time, the unit is the finest seen so far */
    /* The input's number is in the high 32 bits, and the metric's position in that input in the low 32. The metric with
     * the lowest rank is the default. */
    uint64_t rank;
    size_t number; /* its number in the profile, if it is kept */
    /* The decimal places of the finest unit, such as 9 for nanoseconds. While reading, the tree holds times in
     * seconds. */
    unsigned finest;
    bool is_time, is_kept, is_asked_for, may_be_default, has_weight;
    /* Whether an input that is not a differential has this metric. */
    bool in_plain_input;
    /* Of the differentials that have this metric, the name that sorts first, or NULL if there is none. */
    const char *differential_input;
};

/* To make an empty table, set the first three fields and leave the rest zero. */
struct metric_table {
    const struct read_options *options;
    struct profile *profile;
    bool is_in_order; /* inputs are read one after another, so the default is known as soon as it has weight */
    VEC(struct offered_metric) all;
    struct map places; /* from key_of() to the index in `all`, plus 1 */
    size_t kept_count;
    /* Whether some input lacks the metric that --metric asks for. */
    bool has_input_without_asked;
};

/* Finds or adds the metric, and gives its index in `all`. The texts are those of its name and unit. */
size_t metric_table_offer(struct metric_table *table, struct metric_id id, struct slice name, struct slice unit,
                          uint64_t rank, bool may_be_default);

/* Whether the metric could still end up in the output. This assumes that a metric which an input offered as its default
 * will turn out to have weight. */
bool metric_table_wants(const struct metric_table *table, size_t index);

/* Chooses the metric to show, and tells the user about the others. The profile is left with only the metrics that the
 * output needs, each in its own unit, with the shown one first. */
bool metric_table_finish(struct metric_table *table, struct diag *diag);

void metric_table_free(struct metric_table *table);
