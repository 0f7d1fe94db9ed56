#include "lib/holdings.h"

#include "collapse/load.h"

const struct needs holdings_needs = {.details = true, .all_metrics = true, .timeline = true};

void holdings_init(struct holdings *holdings)
{
    *holdings = (struct holdings){.added = builder_new()};
}

static void free_parts(struct holdings *holdings)
{
    VEC_EACH(part, holdings->parts)
        profile_free(*part);
    holdings->parts.count = 0;
}

void holdings_free(struct holdings *holdings)
{
    free_parts(holdings);
    free((void *)holdings->parts.items);
    builder_free(holdings->added);
}

bool holdings_are_comparison(const struct holdings *holdings)
{
    return holdings->parts.count && holdings->parts.items[0]->differential;
}

static size_t size_of(const struct profile *profile)
{
    return profile->tree->nodes.count + profile->log.samples.count;
}

/* Merging only when the later parts outweigh the first keeps both the memory and the total work in proportion. Parts
 * that keep their order for a flame chart stay apart, since merging would lose it. */
static bool is_worth_merging(const struct holdings *holdings)
{
    enum { PARTS_BETWEEN_CHECKS = 16 };
    if (holdings->parts.count % PARTS_BETWEEN_CHECKS || holdings->parts.items[0]->keeps_order)
        return false;
    size_t total = 0;
    VEC_EACH(part, holdings->parts)
        total += size_of(*part);
    return total >= 2 * size_of(holdings->parts.items[0]);
}

/* If the parts cannot be merged, they stay as they are, and their next use says why. */
static void merge_parts(struct holdings *holdings)
{
    struct diag unused = {0};
    const struct read_options options = {.needs = holdings_needs, .workers = 1};
    struct profile *merged =
        load_held((const struct profile *const *)holdings->parts.items, holdings->parts.count, &options, &unused);
    diag_free(&unused);
    if (!merged)
        return;
    free_parts(holdings);
    VEC_NEXT(holdings->parts) = merged;
}

bool holdings_add(struct holdings *holdings, struct profile *part, struct diag *diag)
{
    bool is_empty = tree_is_empty(part->tree);
    bool holds_some = holdings->parts.count || (part->differential && builder_profile(holdings->added));
    if (is_empty || (holds_some && (part->differential || holdings_are_comparison(holdings)))) {
        profile_free(part);
        return is_empty || diag_misuse(diag, "a comparison cannot be merged with other input");
    }
    VEC_NEXT(holdings->parts) = part;
    if (is_worth_merging(holdings))
        merge_parts(holdings);
    return true;
}

void holdings_replace(struct holdings *holdings, struct profile *whole)
{
    free_parts(holdings);
    builder_clear(holdings->added);
    VEC_NEXT(holdings->parts) = whole;
}

struct profile *holdings_load(struct holdings *holdings, const struct read_options *options, struct diag *diag)
{
    VEC(const struct profile *) inputs = {0};
    VEC_EACH(part, holdings->parts)
        VEC_NEXT(inputs) = *part;
    if (builder_profile(holdings->added))
        VEC_NEXT(inputs) = builder_profile(holdings->added);
    bool has_order = true;
    VEC_EACH(input, inputs)
        has_order &= (*input)->log.samples.count > 0;
    struct profile *profile = NULL;
    if (options->flame_chart && !has_order)
        diag_misuse(diag, "a flame chart needs the stacks' order: give each a time, or also read with --flamechart");
    else
        profile = load_held(inputs.items, inputs.count, options, diag);
    free((void *)inputs.items);
    return profile;
}
