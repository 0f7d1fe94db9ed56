/* Helps with input that gives each stack several weights, in one column for each metric. */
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

/* All zeros is an empty list. */
typedef VEC(struct metric_column) metric_columns;

/* Tells the sink which metrics the input has; `usual` is the index of the default. Then removes the columns that the
 * output cannot use, which may be all of them, and any that repeat a metric. The column that is most likely to be shown
 * is moved to the front. */
void metric_columns_offer(metric_columns *columns, struct sink *sink, size_t usual);

bool metric_columns_have_weight(const metric_columns *columns);

/* Emits the sink's stack with the weight of one column, or of each. */
void metric_column_emit(const struct metric_column *column, struct sink *sink);
void metric_columns_emit(const metric_columns *columns, struct sink *sink);

/* Call this for a cell that cannot be read, in any column but the first. The cell then weighs nothing, and the user
 * gets one note for the column. Only a bad cell in the first column should make a row damaged, so that keeping more
 * metrics never changes the one that is shown. */
void metric_column_skip_cell(struct metric_column *column, struct sink *sink);
