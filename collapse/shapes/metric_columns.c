#include "collapse/shapes/metric_columns.h"

static uint64_t key_of(struct metric_id metric)
{
    return (uint64_t)metric.name << 32 | metric.unit;
}

/* Returns the index of the column to put first, or the number of columns if none is wanted. */
static size_t find_leading(const metric_columns *columns, struct sink *sink, const bool *wanted, size_t usual)
{
    const char *asked = sink->options->metric;
    size_t leading = columns->count;
    for (size_t i = 0; i < columns->count; i++) {
        bool is_preferred = asked ? slice_is(sink_text(sink, columns->items[i].metric.name), asked) : i == usual;
        if (wanted[i] && (leading == columns->count || is_preferred))
            leading = i;
    }
    return leading;
}

void metric_columns_offer(metric_columns *columns, struct sink *sink, size_t usual)
{
    struct metric_id *metrics = NEW_ARRAY(struct metric_id, columns->count);
    bool *wanted = NEW_ARRAY(bool, columns->count);
    for (size_t i = 0; i < columns->count; i++)
        metrics[i] = columns->items[i].metric;
    sink_offer_metrics(sink, metrics, columns->count, usual, wanted);

    metric_columns kept = {0};
    struct map seen = {0};
    size_t leading = find_leading(columns, sink, wanted, usual);
    if (leading < columns->count) {
        VEC_NEXT(kept) = columns->items[leading];
        map_put(&seen, key_of(metrics[leading]), 1);
    }
    for (size_t i = 0; i < columns->count; i++) {
        if (wanted[i] && !map_get(&seen, key_of(metrics[i]))) {
            VEC_NEXT(kept) = columns->items[i];
            map_put(&seen, key_of(metrics[i]), 1);
        }
    }
    map_free(&seen);
    free(metrics);
    free(wanted);
    free(columns->items);
    *columns = kept;
}

bool metric_columns_have_weight(const metric_columns *columns)
{
    VEC_EACH(column, *columns)
        if (column->weight)
            return true;
    return false;
}

void metric_column_emit(const struct metric_column *column, struct sink *sink)
{
    sink->metric = column->metric;
    sink->samples = column->samples;
    sink_emit_to(sink, column->is_negative && column->weight ? BEFORE : AFTER,
                 (struct decimal){column->weight, column->decimals});
}

void metric_columns_emit(const metric_columns *columns, struct sink *sink)
{
    /* The first column is emitted even if it weighs nothing, so that the input is not taken for empty. */
    VEC_EACH(column, *columns)
        if (column->weight || column == columns->items)
            metric_column_emit(column, sink);
}

void metric_column_skip_cell(struct metric_column *column, struct sink *sink)
{
    if (!column->has_unreadable_cell)
        sink_note(sink, "some cells of %s cannot be read, and weigh nothing in that metric",
                  sink_text(sink, column->metric.name).data);
    column->has_unreadable_cell = true;
    column->weight = 0;
}
