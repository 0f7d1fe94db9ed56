#include "export/info.h"

#include "core/utf8.h"
#include "export/columns.h"
#include "profile/amount.h"

static void add_amount(struct columns *table, const struct profile *profile, size_t column, weight_t weight)
{
    struct buffer amount = {0};
    amount_print(&amount, tree_decimal_in(profile->tree, column, weight),
                 profile_text(profile, profile->metrics.items[column / SIDE_COUNT].unit));
    columns_add(table, buffer_slice(&amount));
    buffer_free(&amount);
}

static void add_name(struct columns *table, const struct profile *profile, name_id name)
{
    columns_add(table, name ? profile_text(profile, name) : SLICE("-"));
}

static void add_side(struct columns *table, const struct profile *profile, size_t metric, enum side side)
{
    uint64_t samples = profile->metrics.items[metric].samples[side];
    add_amount(table, profile, column_of(metric, side), tree_total(profile->tree, column_of(metric, side)));
    if (samples)
        decimal_print_grouped(&table->cells, decimal_whole(samples));
    else
        buffer_add_byte(&table->cells, '-');
    columns_end_cell(table);
}

static void write_metrics(const struct profile *profile, struct buffer *out)
{
    struct columns table = {profile->differential ? "rrrrl" : "rrl"};
    buffer_add(&table.cells, profile->differential ? SLICE("Before\0Samples\0After\0Samples\0Metric\0")
                                                   : SLICE("Total\0Samples\0Metric\0"));
    for (size_t metric = 0; metric < profile->metrics.count; metric++) {
        if (profile->differential)
            add_side(&table, profile, metric, BEFORE);
        add_side(&table, profile, metric, AFTER);
        name_id name = profile->metrics.items[metric].name;
        utf8_add_printable(&table.cells, name ? profile_text(profile, name) : SLICE("(no name)"));
        buffer_add_text(&table.cells, !metric && profile->metrics.count > 1 ? " (default)" : "");
        columns_end_cell(&table);
    }
    buffer_add_byte(out, '\n');
    columns_write(&table, out);
}

struct thread_row {
    weight_t weight; /* of the metric that is shown */
    struct slice name, id;
    name_id process;
    bool has_samples;
};

static int compare_rows(const void *left, const void *right)
{
    const struct thread_row *a = left, *b = right;
    int order = ORDER(b->weight, a->weight);
    order = order ? order : slice_compare(a->name, b->name);
    return order ? order : slice_compare(a->id, b->id);
}

static void write_threads(const struct profile *profile, struct buffer *out)
{
    struct thread_row *rows = NEW_ARRAY(struct thread_row, profile->threads.count);
    VEC_EACH(sample, profile->log.samples) {
        rows[sample->thread].weight += sample->column == AFTER ? sample->digits : 0;
        rows[sample->thread].has_samples = true;
    }
    size_t count = 0;
    for (thread_id id = 1; id < profile->threads.count; id++) {
        const struct thread *thread = &profile->threads.items[id];
        if (rows[id].has_samples)
            rows[count++] = (struct thread_row){rows[id].weight, profile_text(profile, thread->name),
                                                profile_text(profile, thread->id), thread->process};
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    struct columns table = {"rrrl"};
    if (count) {
        buffer_add_byte(out, '\n');
        buffer_add(&table.cells, SLICE("Weight\0Process\0Id\0Thread\0"));
    }
    for (const struct thread_row *row = rows; row < rows + count; row++) {
        add_amount(&table, profile, AFTER, row->weight);
        add_name(&table, profile, row->process);
        columns_add(&table, row->id.size ? row->id : SLICE("-"));
        columns_add(&table, row->name.size ? row->name : SLICE("-"));
    }
    columns_write(&table, out);
    free(rows);
}

void info_write(const struct profile *profile, struct output *output)
{
    struct buffer *out = &output->text;
    buffer_printf(out, "Format: %s\n", profile_text(profile, profile->format).data);
    if (profile->log.has_times) {
        buffer_add_text(out, "Duration: ");
        amount_print(out, decimal_whole(profile->log.duration_ns), SLICE("nanoseconds"));
        buffer_add_byte(out, '\n');
    }
    write_metrics(profile, out);
    write_threads(profile, out);
}
