/* The metrics that the inputs offer: which are kept, which is shown, and what the user is told of the rest. */
#pragma once

#include "collapse/sink.h"
#include "core/map.h"

#define OVERFLOW_MESSAGE "overflow: the total weight is past 64 bits, or has too many digits to be exact"

struct offered_metric {
    struct metric_id id; /* of a time, with the finest unit so far */
    uint64_t rank;       /* the input's number above the place in that input. The lowest is the default. */
    size_t number;       /* in the profile, if it is kept */
    unsigned finest;     /* the decimals of that unit; until the end, the tree holds times in seconds */
    bool is_time, is_kept, is_asked_for, may_be_default, has_weight;
    bool in_plain_input;
    const char *differential_input; /* the first by name, or NULL */
};

/* All zeros, but for the first three, is an empty table. */
struct metric_table {
    const struct read_options *options;
    struct profile *profile;
    bool is_in_order; /* inputs are read one after another, so the default is known as soon as it has weight */
    VEC(struct offered_metric) all;
    struct map places; /* by name and unit, from 1 */
    size_t kept_count;
    bool has_input_without_asked;
};

/* Finds or adds the metric, and gives its index in `all`. The texts are those of its name and unit. */
size_t metric_table_offer(struct metric_table *table, struct metric_id id, struct slice name, struct slice unit,
                          uint64_t rank, bool may_be_default);

/* Whether the metric could yet be part of the output, if each that was offered as the usual one has weight. */
bool metric_table_wants(const struct metric_table *table, size_t index);

/* Leaves the profile with the metrics that the output needs, in their own units, and the one to show first. */
bool metric_table_finish(struct metric_table *table, struct diag *diag);

void metric_table_free(struct metric_table *table);
