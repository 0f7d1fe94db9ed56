#include "collapse/formats/dtrace/aggregations.h"

#include <stdio.h>

enum { DOMAIN_TRAITS = IS_KERNEL_STACK | IS_USER_STACK, KEY_TRAITS = HAS_KEY_BEFORE | HAS_KEY_AFTER | IS_HISTOGRAM };

static bool shapes_fit(unsigned a, unsigned b)
{
    return (a & KEY_TRAITS) == (b & KEY_TRAITS) && ((a | b) & DOMAIN_TRAITS) != DOMAIN_TRAITS;
}

static void switch_to(struct input *input, unsigned shape, unsigned ordinal)
{
    struct aggregations *all = input->review_state;
    all->run_length = 0;
    for (all->current = all->known; all->current < all->known + all->known_count; all->current++)
        if (all->current->ordinal == ordinal && shapes_fit(all->current->shape, shape))
            return;
    if (all->known_count == COUNT_OF(all->known)) {
        all->current--;
        return;
    }
    char name[24];
    snprintf(name, sizeof name, "@%zu", ++all->known_count);
    *all->current = (struct aggregation){shape, ordinal, collector_name(input->collector, slice_of(name))};
}

/* Values rise within an aggregation, and no key comes twice. */
static bool starts_over(const struct aggregations *all, const struct record *record)
{
    if (!all->is_sorted || record->digits >= all->last_value || record->tag & IS_HISTOGRAM || record->column == BEFORE)
        return false;
    if (all->run_length >= LONG_RUN)
        return true;
    for (size_t i = 0; i < all->run_length && record->tag & HAS_FRAMES; i++)
        if (all->run_stacks[i] == record->tag >> TRAIT_BITS)
            return true;
    return false;
}

static void follow(struct input *input, const struct record *record)
{
    struct aggregations *all = input->review_state;
    unsigned shape = record->tag & (KEY_TRAITS | DOMAIN_TRAITS);
    if (!all->current || record->tag & STARTS_PRINTOUT ||
        (record->tag & HAS_FRAMES && !shapes_fit(all->current->shape, shape)))
        switch_to(input, all->current && !(record->tag & HAS_FRAMES) ? all->current->shape : shape, 0);
    else if (starts_over(all, record))
        switch_to(input, shape, all->current->ordinal + 1);
    else if (record->digits < all->last_value)
        all->run_length = 0;
    all->current->shape |= shape & DOMAIN_TRAITS;
    all->last_value = record->column == AFTER ? record->digits : 0;
    if (all->run_length < LONG_RUN)
        all->run_stacks[all->run_length++] = record->tag >> TRAIT_BITS;
}

void aggregations_review(struct input *input, struct batch *batch)
{
    struct aggregations *all = input->review_state;
    VEC_EACH(record, batch->records) {
        /* With a key after the stack, a record that has no frames looks like a row of a table. */
        bool is_table = record->tag & IS_TABLE_ROW &&
                        !(all->current && all->current->shape & HAS_KEY_AFTER && record->digits >= all->last_value);
        if (!is_table)
            follow(input, record);
        else if (!all->table_metric)
            all->table_metric = collector_name(input->collector, SLICE("@table"));
        record->metric.name = is_table ? all->table_metric : all->current->metric;
        record->only_if_asked = is_table;
    }
}
