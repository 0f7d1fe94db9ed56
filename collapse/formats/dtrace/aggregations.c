#include "collapse/formats/dtrace/aggregations.h"

#include <stdio.h>

enum { DOMAIN_TRAITS = IS_KERNEL_STACK | IS_USER_STACK, KEY_TRAITS = HAS_KEY_BEFORE | HAS_KEY_AFTER | IS_HISTOGRAM };

static bool kinds_fit(unsigned a, unsigned b)
{
    return (a & KEY_TRAITS) == (b & KEY_TRAITS) && ((a | b) & DOMAIN_TRAITS) != DOMAIN_TRAITS;
}

static struct printout_kind *find_kind(struct aggregations *all, unsigned traits)
{
    for (size_t i = 0; i < all->kind_count; i++)
        if (kinds_fit(all->kinds[i].traits, traits))
            return &all->kinds[i];
    all->kinds[all->kind_count].traits = traits; /* there is room for every combination of traits */
    return &all->kinds[all->kind_count++];
}

static void begin_printout(struct aggregations *all, struct sink *sink, unsigned traits)
{
    const char *asked = sink->options->metric;
    bool asks_for_sum = asked && slice_ends(slice_of(asked), "+");
    all->run_length = 0;
    all->printout_count++;
    all->current = find_kind(all, traits);
    if (!all->current->printouts++ || (asked && !asks_for_sum)) {
        char name[24];
        snprintf(name, sizeof name, "@%zu%s", all->printout_count, asks_for_sum ? "+" : "");
        all->current->metric = sink_name(sink, slice_of(name));
    }
}

/* Whether a record's value falls in a way that shows a new printout. Within one, values rise and no key comes twice. */
static bool starts_over(const struct aggregations *all, const struct emitted *record)
{
    if (!all->is_sorted || record->digits >= all->last_value || record->tag & IS_HISTOGRAM || record->side == BEFORE)
        return false;
    if (all->run_length >= LONG_RUN || record->tag & FOLLOWS_GAP)
        return true;
    for (size_t i = 0; i < all->run_length && record->tag & HAS_FRAMES; i++)
        if (all->run_stacks[i] == record->tag >> TRAIT_BITS)
            return true;
    return false;
}

static void follow(struct aggregations *all, struct sink *sink, const struct emitted *record)
{
    unsigned kind = record->tag & (KEY_TRAITS | DOMAIN_TRAITS);
    if (!all->current || record->tag & STARTS_PRINTOUT ||
        (record->tag & HAS_FRAMES && !kinds_fit(all->current->traits, kind)))
        begin_printout(all, sink, all->current && !(record->tag & HAS_FRAMES) ? all->current->traits : kind);
    else if (starts_over(all, record))
        begin_printout(all, sink, kind);
    else if (record->digits < all->last_value)
        all->run_length = 0;
    all->current->traits |= kind & DOMAIN_TRAITS;
    all->last_value = record->side == AFTER ? record->digits : 0;
    if (all->run_length < LONG_RUN)
        all->run_stacks[all->run_length++] = record->tag >> TRAIT_BITS;
}

void aggregations_review(struct aggregations *all, struct sink *sink, struct emitted *records, size_t count)
{
    for (struct emitted *record = records; record < records + count; record++) {
        /* In a printout whose key follows the stack, a record with an empty stack looks like a row of a table. It is
         * not one if its value goes on rising. */
        bool is_table = record->tag & IS_TABLE_ROW &&
                        !(all->current && all->current->traits & HAS_KEY_AFTER && record->digits >= all->last_value);
        if (!is_table)
            follow(all, sink, record);
        else if (!all->table_metric)
            all->table_metric = sink_name(sink, SLICE("@table"));
        record->metric.name = is_table ? all->table_metric : all->current->metric;
        record->only_if_asked = is_table;
    }
}

void aggregations_note(const struct aggregations *all, struct sink *sink)
{
    if (all->kinds[0].printouts > 1 && !sink->options->metric)
        sink_note(sink,
                  "added up %zu printouts of one shape; if they count different things, pick one with --metric 1, "
                  "--metric 2 and so on",
                  all->kinds[0].printouts);
}
