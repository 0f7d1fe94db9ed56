#include "lib/holdings.h"

#include "collapse/load.h"

typedef VEC(const struct profile *) profile_list;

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

static bool is_same_metric(const struct profile *a, const struct profile *b, size_t index)
{
    const struct metric *in_a = &a->metrics.items[index], *in_b = &b->metrics.items[index];
    return slice_equal(profile_text(a, in_a->name), profile_text(b, in_b->name)) &&
           slice_equal(profile_text(a, in_a->unit), profile_text(b, in_b->unit));
}

/* Merging must not change any later output. It would lose the order that was kept for a flame chart, and it could lose
 * metrics that only some of the parts have. */
static bool may_merge(const struct profile *a, const struct profile *b)
{
    if (a->keeps_order || b->keeps_order || a->metrics.count != b->metrics.count)
        return false;
    for (size_t i = 0; i < a->metrics.count; i++)
        if (!is_same_metric(a, b, i))
            return false;
    return true;
}

/* Times that were rounded in one of the parts are still rounded after merging, and --time must know that. */
static void keep_coarsest_tick(struct sample_log *merged, const profile_list *group)
{
    VEC_EACH(part, *group)
        merged->tick_ns = MAX(merged->tick_ns, (*part)->log.tick_ns);
    sample_log_coarsen(merged);
}

/* Frees the parts in `group`, which is in the same order as they are, and puts `merged` in the place of the first. */
static void replace_group(struct holdings *holdings, const profile_list *group, struct profile *merged)
{
    size_t kept = 0, found = 0;
    VEC_EACH(part, holdings->parts) {
        if (found == group->count || *part != group->items[found]) {
            holdings->parts.items[kept++] = *part;
            continue;
        }
        profile_free(*part);
        if (!found++)
            holdings->parts.items[kept++] = merged;
    }
    holdings->parts.count = kept;
}

/* Merges the newest part with those that are like it, so that memory does not grow with the number of inputs. It waits
 * until the later ones are together as large as the first, so that a large part is not copied for each small one. If
 * merging fails, the parts stay as they are, and their next use reports the cause. */
static void merge_with_last(struct holdings *holdings)
{
    profile_list group = {0};
    size_t size = 0;
    VEC_EACH(part, holdings->parts) {
        if (may_merge(*part, VEC_LAST(holdings->parts))) {
            VEC_NEXT(group) = *part;
            size += size_of(*part);
        }
    }
    struct diag unused = {0};
    bool is_worth_it = group.count && size >= 2 * size_of(group.items[0]);
    struct profile *merged = is_worth_it ? load_held(group.items, group.count, &keep_everything, &unused) : NULL;
    if (merged) {
        keep_coarsest_tick(&merged->log, &group);
        replace_group(holdings, &group, merged);
    }
    diag_free(&unused);
    free((void *)group.items);
}

bool holdings_add(struct holdings *holdings, struct profile *part, struct diag *diag)
{
    enum { PARTS_BETWEEN_MERGES = 16 };
    bool is_empty = tree_is_empty(part->tree);
    bool holds_some = holdings->parts.count || (part->differential && builder_profile(holdings->added));
    if (is_empty || (holds_some && (part->differential || holdings_are_comparison(holdings)))) {
        profile_free(part);
        return is_empty || diag_misuse(diag, "a comparison cannot be merged with other input");
    }
    VEC_NEXT(holdings->parts) = part;
    if (holdings->parts.count % PARTS_BETWEEN_MERGES == 0)
        merge_with_last(holdings);
    return true;
}

void holdings_replace(struct holdings *holdings, struct profile *whole)
{
    if (!holdings->parts.count && !whole->differential) {
        builder_replace(holdings->added, whole);
        return;
    }
    free_parts(holdings);
    builder_clear(holdings->added);
    VEC_NEXT(holdings->parts) = whole;
}

/* Without times, the order is only that of the log, and coarsening the log loses it. */
static bool knows_order(const struct profile *profile)
{
    return profile->log.samples.count && (profile->log.has_times || !profile->log.tick_ns);
}

struct profile *holdings_load(struct holdings *holdings, const struct read_options *options, struct diag *diag)
{
    profile_list inputs = {0};
    VEC_EACH(part, holdings->parts)
        VEC_NEXT(inputs) = *part;
    if (builder_profile(holdings->added))
        VEC_NEXT(inputs) = builder_profile(holdings->added);
    bool has_order = true;
    VEC_EACH(input, inputs)
        has_order &= knows_order(*input);
    struct profile *profile = NULL;
    if (options->flame_chart && !has_order)
        diag_misuse(diag, "a flame chart needs the stacks' order: give each a time, or also read with --flamechart");
    else
        profile = load_held(inputs.items, inputs.count, options, diag);
    if (profile && !profile->format)
        profile->format = names_intern(profile->names, SLICE("added stacks"));
    free((void *)inputs.items);
    return profile;
}
