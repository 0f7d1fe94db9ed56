#include "export/pprof.h"

#include "core/pprof_extras.h"
#include "export/gzip.h"
#include "export/pprof_tables.h"
#include "profile/outline.h"
#include "profile/units.h"

enum { PROFILE_SAMPLE_TYPE = 1, PROFILE_SAMPLE, PROFILE_DURATION = 10, PROFILE_COMMENT = 13, PROFILE_DEFAULT_TYPE };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };

/* How a metric's weights become pprof's values, which are whole numbers. */
struct sample_type {
    struct slice unit;
    weight_t multiplier, divisor;
};

static weight_t value_of(const struct sample_type *type, weight_t weight)
{
    return weight / type->divisor * type->multiplier;
}

/* The fewest decimal places that hold all of a metric's weights exactly. */
static unsigned decimals_in_use(const struct tree *tree, size_t metric)
{
    unsigned kept = tree->columns.items[column_of(metric, AFTER)].decimals, used = 0;
    weight_t step = weight_power_of_ten(kept);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        VEC_EACH(weight, tree->columns.items[column_of(metric, side)].self)
            for (; used < kept && *weight % step; used++)
                step /= 10;
    }
    return used;
}

/* Chooses the unit in which a metric's weights are whole numbers. A fractional time can move to a finer unit, as 1.5
 * seconds to 1500 milliseconds. Any other fraction is an error. */
static bool settle_type(const struct profile *profile, size_t index, struct sample_type *type, struct diag *diag)
{
    const struct metric *metric = &profile->metrics.items[index];
    const struct tree *tree = profile->tree;
    const char *name = metric->name ? profile_text(profile, metric->name).data : "this profile";
    unsigned kept = tree->columns.items[column_of(index, AFTER)].decimals, used = decimals_in_use(tree, index);
    VEC_EACH(sample, profile->log.samples) /* a stack's weight may be whole where a thread's part of it is not */
        while (used < kept && sample->column / SIDE_COUNT == index && sample->digits % weight_power_of_ten(kept - used))
            used++;
    *type = (struct sample_type){profile_text(profile, metric->unit), 1, weight_power_of_ten(kept - used)};
    struct unit unit = unit_named(type->unit);
    if (used) {
        unsigned finer = (unit.decimals + used + 2) / 3;
        if (unit.kind != UNIT_TIME || finer >= TIME_UNIT_COUNT)
            return diag_fail(diag, "pprof holds only whole numbers, and %s has fractional weights; %s", name,
                             metric_is_scaled(metric) ? "leave out --normalize" : "--to folded keeps them");
        type->unit = slice_of(time_unit_names[finer]);
        type->multiplier = weight_power_of_ten(3 * finer - unit.decimals - used);
    } else if (metric->unit && metric->unit == metric->name) {
        type->unit = SLICE("count");
    }
    weight_t total = MAX(tree_total(tree, column_of(index, AFTER)), tree_total(tree, column_of(index, BEFORE)));
    return total / type->divisor <= INT64_MAX / type->multiplier ||
           diag_fail(diag, "overflow: pprof holds 63 bits, and the total of %s is past that", name);
}

/* A logged sample, with the keys that put those of one stack and thread together. */
struct entry {
    uint32_t stack, thread; /* ranks, which do not depend on the order in which inputs were read */
    const struct sample *sample;
};

struct amount {
    weight_t weight;
    uint64_t count;
};

struct pprof_writer {
    const struct profile *profile;
    const struct sample_type *types;
    struct pprof_tables *tables;
    struct gzip *gzip;
    struct amount *amounts; /* by metric, of the sample that is being gathered */
    struct buffer file, message, part;
};

static uint32_t string_of_name(struct pprof_writer *writer, name_id name)
{
    return pprof_string(writer->tables, profile_text(writer->profile, name));
}

static void add_label(struct pprof_writer *writer, const char *key, struct slice text)
{
    if (!text.size)
        return;
    wire_add_number(&writer->part, LABEL_KEY, pprof_string(writer->tables, slice_of(key)));
    wire_add_number(&writer->part, LABEL_TEXT, pprof_string(writer->tables, text));
    wire_move(&writer->message, SAMPLE_LABEL, &writer->part);
}

static void add_thread(struct pprof_writer *writer, const struct thread *thread)
{
    static const char *const keys[] = PPROF_THREAD_KEYS;
    const name_id parts[] = {thread->name, thread->id, thread->process};
    for (size_t i = 0; i < PPROF_THREAD_PARTS; i++)
        add_label(writer, keys[i], profile_text(writer->profile, parts[i]));
}

/* Writes the gathered amounts as one sample, and clears them. A sample of Before gets negative values and the label
 * `pprof::base`, which is how pprof's own -diff_base marks one. */
static void write_sample(struct pprof_writer *writer, node_id node, thread_id thread, enum side side)
{
    size_t metric_count = writer->profile->metrics.count;
    bool has_counts = false;
    pprof_add_stack(writer->tables, node, &writer->part);
    wire_move(&writer->message, SAMPLE_LOCATIONS, &writer->part);
    for (size_t i = 0; i < metric_count; i++) {
        uint64_t value = (uint64_t)value_of(&writer->types[i], writer->amounts[i].weight);
        wire_add_varint(&writer->part, side == BEFORE ? -value : value);
        has_counts |= writer->amounts[i].count != 0;
    }
    wire_move(&writer->message, SAMPLE_VALUES, &writer->part);
    if (thread)
        add_thread(writer, &writer->profile->threads.items[thread]);
    if (side == BEFORE)
        add_label(writer, "pprof::base", SLICE("true"));
    if (has_counts) {
        for (size_t i = 0; i < metric_count; i++)
            wire_add_varint(&writer->part, writer->amounts[i].count);
        wire_move(&writer->message, PPROF_SAMPLE_COUNTS, &writer->part);
    }
    wire_move(&writer->file, PROFILE_SAMPLE, &writer->message);
    gzip_drain(writer->gzip, &writer->file);
    memset(writer->amounts, 0, metric_count * sizeof *writer->amounts);
}

/* Writes a sample for each stack. Without a log, a metric's count of samples is known only in total, so all of it is
 * stored with the first stack that has weight. */
static void write_side_of_tree(struct pprof_writer *writer, const struct outline *outline, enum side side)
{
    const struct profile *profile = writer->profile;
    bool *is_counted = NEW_ARRAY(bool, profile->metrics.count);
    for (struct walk walk = {outline}; walk_next(&walk);) {
        bool has_weight = false;
        for (size_t i = 0; i < profile->metrics.count; i++) {
            weight_t weight = tree_self(profile->tree, walk.node, column_of(i, side));
            if (!weight)
                continue;
            writer->amounts[i] = (struct amount){weight, is_counted[i] ? 0 : profile->metrics.items[i].samples[side]};
            has_weight = is_counted[i] = true;
        }
        if (has_weight)
            write_sample(writer, walk.node, NO_THREAD, side);
    }
    free(is_counted);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->stack != b->stack ? ORDER(a->stack, b->stack) : ORDER(a->thread, b->thread);
}

/* Writes a sample for each pair of stack and thread. All are on the side of After, since a differential has no log. */
static void write_log(struct pprof_writer *writer, const struct outline *outline)
{
    const struct profile *profile = writer->profile;
    uint32_t *stack_ranks = NEW_ARRAY(uint32_t, profile->tree->nodes.count), stack_count = 0;
    uint32_t *thread_ranks = NEW_ARRAY(uint32_t, profile->threads.count), thread_count = 0;
    for (struct walk walk = {outline}; walk_next(&walk);)
        stack_ranks[walk.node] = stack_count++;
    VEC(struct entry) entries = {0};
    VEC_EACH(sample, profile->log.samples) {
        if (!thread_ranks[sample->thread])
            thread_ranks[sample->thread] = ++thread_count;
        if (sample->digits)
            VEC_NEXT(entries) = (struct entry){stack_ranks[sample->node], thread_ranks[sample->thread], sample};
    }
    VEC_SORT(entries, compare_entries);
    VEC_EACH(entry, entries) {
        struct amount *amount = &writer->amounts[entry->sample->column / SIDE_COUNT];
        amount->weight += entry->sample->digits;
        amount->count += entry->sample->count;
        if (entry == &VEC_LAST(entries) || compare_entries(entry, entry + 1))
            write_sample(writer, entry->sample->node, entry->sample->thread, AFTER);
    }
    free(entries.items);
    free(stack_ranks);
    free(thread_ranks);
}

static void write_header(struct pprof_writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        wire_add_number(&writer->message, TYPE_NAME, string_of_name(writer, profile->metrics.items[i].name));
        wire_add_number(&writer->message, TYPE_UNIT, pprof_string(writer->tables, writer->types[i].unit));
        wire_move(&writer->file, PROFILE_SAMPLE_TYPE, &writer->message);
    }
    wire_add_number(&writer->file, PROFILE_DEFAULT_TYPE, string_of_name(writer, profile_shown_metric(profile)->name));
    wire_add_number(&writer->file, PROFILE_DURATION, profile->log.duration_ns);
    wire_add_number(&writer->file, PROFILE_COMMENT, string_of_name(writer, profile->caveat));
}

static void write_file(const struct profile *profile, const struct sample_type *types, struct output *output)
{
    struct pprof_writer writer = {profile, types, pprof_tables_new(profile), gzip_begin(output),
                                  NEW_ARRAY(struct amount, profile->metrics.count)};
    struct outline *outline = outline_new(profile);
    write_header(&writer);
    if (profile->log.samples.count) {
        write_log(&writer, outline);
    } else {
        write_side_of_tree(&writer, outline, AFTER);
        if (profile->differential)
            write_side_of_tree(&writer, outline, BEFORE);
    }
    pprof_tables_write(writer.tables, &writer.file);
    wire_add_number(&writer.file, PPROF_CAVEAT, string_of_name(&writer, profile->caveat));
    gzip_end(writer.gzip, &writer.file);
    outline_free(outline);
    pprof_tables_free(writer.tables);
    free(writer.amounts);
    buffer_free(&writer.file);
    buffer_free(&writer.message);
    buffer_free(&writer.part);
}

bool pprof_write(const struct profile *profile, struct output *output, struct diag *diag)
{
    struct sample_type *types = NEW_ARRAY(struct sample_type, profile->metrics.count);
    bool ok = true;
    for (size_t i = 0; i < profile->metrics.count && ok; i++)
        ok = settle_type(profile, i, &types[i], diag);
    if (ok)
        write_file(profile, types, output);
    free(types);
    return ok;
}
