/* Input that gives each stack a weight in several columns, one for each metric. */
#pragma once

#include "collapse/sink.h"

struct metric_column {
    struct metric_id metric;
    size_t index; /* where the reader finds the column in its input */
    unsigned decimals;
    bool is_inclusive; /* in a tree, a row's weight includes its children's */
    bool has_unreadable_cell;

    /* The reader sets these for each stack. */
    bool is_negative;
    uint32_t samples; /* as in struct sink */
    weight_t weight;
};

/* All zeros is none. */
typedef VEC(struct metric_column) metric_columns;

/* Offers the metrics, and keeps the columns that the output can use, which may be none. The one that is likeliest to be
 * shown comes first. Only one column of each metric is kept. */
void metric_columns_offer(metric_columns *columns, struct sink *sink, size_t usual);

bool metric_columns_have_weight(const metric_columns *columns);

/* Emits the sink's stack with the weight of one column, or of each. */
void metric_column_emit(const struct metric_column *column, struct sink *sink);
void metric_columns_emit(const metric_columns *columns, struct sink *sink);

/* Only the first column decides whether a row is damaged, so that keeping more metrics never changes the one that is
 * shown. A cell of another column that cannot be read is passed here. It weighs nothing, with one note a column. */
void metric_column_skip_cell(struct metric_column *column, struct sink *sink);
