#include "collapse/pipeline/metric_table.h"

#include "profile/units.h"

/* Kept metrics are limited because each takes memory in every node of the tree. MOST_LISTED limits the names in a
 * message. */
enum { MOST_KEPT = 64, MOST_LISTED = 30 };

static bool needs_others(const struct metric_table *table)
{
    return table->options->needs.all_metrics || !table->is_in_order;
}

static bool is_worth_keeping(const struct metric_table *table, const struct offered_metric *metric)
{
    if (!metric->id.name)
        return true;
    if (table->kept_count == MOST_KEPT || table->options->metric)
        return table->kept_count < MOST_KEPT && metric->is_asked_for;
    if (needs_others(table))
        return true;
    VEC_EACH(other, table->all)
        if (other->id.name && other->has_weight && other->may_be_default)
            return false;
    return true;
}

/* Profilers have several words for time on a processor. A bare `time` is not among them: it may be the wall clock's. */
static bool is_cpu_time(struct slice name)
{
    return slice_is(name, "cpu") || slice_is(name, "CPU Time") || slice_is(name, "cpu-clock");
}

/* Metrics with the same key are added together. The key is normally the name and the unit. But all units of time count
 * as one, and so do all names for CPU time, unless --metric asks for a particular name. */
static uint64_t key_of(const struct metric_table *table, struct metric_id id, struct slice name, bool is_time)
{
    if (is_time && !table->options->metric && is_cpu_time(name))
        id.name = UINT32_MAX;
    return (uint64_t)id.name << 32 | (is_time ? UINT32_MAX : id.unit);
}

size_t metric_table_offer(struct metric_table *table, struct metric_id id, struct slice name, struct slice unit,
                          uint64_t rank, bool may_be_default)
{
    struct unit measure = unit_named(unit);
    bool is_time = measure.kind == UNIT_TIME;
    uint64_t key = key_of(table, id, name, is_time);
    if (!map_get(&table->places, key)) {
        struct offered_metric added = {id, rank, .finest = measure.decimals, .is_time = is_time};
        added.is_asked_for = id.name && read_options_ask_for(table->options, name);
        added.is_kept = is_worth_keeping(table, &added);
        /* The profile starts with one metric, which is for weights that have no name. */
        if (added.is_kept && id.name) {
            added.number = tree_add_metric(table->profile->tree);
            VEC_EXTEND(table->profile->metrics, added.number + 1);
            table->kept_count++;
        }
        VEC_NEXT(table->all) = added;
        map_put(&table->places, key, (uint32_t)table->all.count);
    }
    size_t index = map_get(&table->places, key) - 1;
    struct offered_metric *metric = &table->all.items[index];
    if (measure.decimals > metric->finest) {
        metric->finest = measure.decimals;
        metric->id.unit = id.unit;
    }
    metric->rank = may_be_default && !metric->may_be_default  ? rank
                   : may_be_default == metric->may_be_default ? MIN(metric->rank, rank)
                                                              : metric->rank;
    if (metric->rank == rank) /* use the name from the earliest input, in whatever order they were read */
        metric->id.name = id.name;
    metric->may_be_default |= may_be_default;
    return index;
}

bool metric_table_wants(const struct metric_table *table, size_t index)
{
    const struct offered_metric *metric = &table->all.items[index];
    if (!metric->is_kept || table->options->metric || needs_others(table))
        return metric->is_kept;
    VEC_EACH(other, table->all)
        if (other->id.name && other->may_be_default && other->rank < metric->rank &&
            (other->has_weight || other->rank >> 32 == metric->rank >> 32))
            return false;
    return true;
}

static int compare_ranks(const void *left, const void *right)
{
    const struct offered_metric *a = left, *b = right;
    return a->may_be_default != b->may_be_default ? ORDER(b->may_be_default, a->may_be_default)
                                                  : ORDER(a->rank, b->rank);
}

/* Returns the named metric to show, or NULL. An exact match for --metric counts most, and then having weight. The table
 * must be sorted by rank, which breaks ties. */
static struct offered_metric *choose(struct metric_table *table)
{
    const char *asked = table->options->metric;
    struct offered_metric *best = NULL;
    unsigned best_merit = 0;
    VEC_EACH(metric, table->all) {
        bool is_exact = asked && slice_is(profile_text(table->profile, metric->id.name), asked);
        unsigned merit = 1 + metric->has_weight + 2 * is_exact;
        if (metric->id.name && (asked ? metric->is_asked_for : metric->may_be_default) && merit > best_merit) {
            best = metric;
            best_merit = merit;
        }
    }
    return best;
}

static const struct offered_metric *find_unnamed(const struct metric_table *table)
{
    VEC_EACH(metric, table->all)
        if (!metric->id.name)
            return metric;
    return NULL;
}

/* Whether a metric stays in the profile along with the shown one. */
static bool goes_along(const struct metric_table *table, const struct offered_metric *metric,
                       const struct offered_metric *shown)
{
    if (metric == shown)
        return true;
    if (!shown || !table->options->needs.all_metrics || table->options->metric || find_unnamed(table))
        return false;
    const struct tree *tree = table->profile->tree;
    if (!metric->is_kept || !metric->has_weight)
        return false;
    if (table->options->diff)
        return !metric->differential_input && tree_total(tree, column_of(metric->number, BEFORE)) &&
               tree_total(tree, column_of(metric->number, AFTER));
    return !metric->differential_input == !shown->differential_input &&
           !(metric->differential_input && metric->in_plain_input);
}

/* Lists by name either the metrics that go along with the shown one, or those that do not. */
static struct buffer list_others(const struct metric_table *table, const struct offered_metric *shown, bool along)
{
    struct profile *profile = table->profile;
    VEC(name_id) names = {0};
    struct buffer list = {0};
    VEC_EACH(metric, table->all) {
        if (!metric->id.name || metric == shown || goes_along(table, metric, shown) != along)
            continue;
        buffer_set(&list, profile_text(profile, metric->id.name));
        if (shown && metric->id.name == shown->id.name) /* two metrics have one name, so give the unit too */
            buffer_printf(&list, " in %s",
                          metric->id.unit ? profile_text(profile, metric->id.unit).data : "another unit");
        VEC_NEXT(names) = names_intern(profile->names, buffer_slice(&list));
    }
    if (names.count)
        names_sort(profile->names, names.items, names.count);
    list.size = 0;
    for (size_t i = 0; i < MIN(names.count, MOST_LISTED); i++)
        buffer_add_listed(&list, profile_text(profile, names.items[i]));
    if (names.count > MOST_LISTED)
        buffer_add_text(&list, " and more");
    free(names.items);
    return list;
}

static bool lacks_a_side(const struct metric_table *table, const struct offered_metric *shown)
{
    const struct tree *tree = table->profile->tree;
    return !tree_total(tree, column_of(shown->number, BEFORE)) || !tree_total(tree, column_of(shown->number, AFTER));
}

static bool report_choice(const struct metric_table *table, const struct offered_metric *shown, struct diag *diag)
{
    const char *asked = table->options->metric, *name = shown ? profile_text(table->profile, shown->id.name).data : "";
    struct buffer others = list_others(table, shown, false), companions = list_others(table, shown, true);
    if (asked && !shown && others.size)
        diag_misuse(diag, "there is no metric '%s'; the choices are: %s", asked, buffer_string(&others));
    else if (asked && !shown && find_unnamed(table))
        diag_misuse(diag, "there is no metric '%s': this input has one weight, with no name", asked);
    else if (shown && !shown->is_kept)
        diag_fail(diag, "the inputs have more than the limit of %d metrics; choose one with --metric", MOST_KEPT);
    else if (table->options->diff && shown && others.size && lacks_a_side(table, shown) && !find_unnamed(table) &&
             !table->options->time.is_set)
        diag_fail(diag, "cannot compare unlike units: one profile weighs %s, and the other %s", name,
                  buffer_string(&others));
    else if (others.size && shown && (!asked || table->has_input_without_asked))
        diag_note(diag, "weighed by %s; left out: %s (choose with --metric)", name, buffer_string(&others));
    else if (others.size && !asked)
        diag_note(diag, "left out: %s (choose with --metric)", buffer_string(&others));
    if (companions.size && diag->status == EXIT_OK)
        diag_note(diag, "weighed by %s; also kept: %s (choose with --metric)", name, buffer_string(&companions));
    buffer_free(&others);
    buffer_free(&companions);
    return diag->status == EXIT_OK;
}

static bool check_sides(const struct metric_table *table, const struct offered_metric *shown, struct diag *diag)
{
    const struct offered_metric *parts[] = {shown, find_unnamed(table)};
    const char *differential = NULL;
    bool has_plain = false;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        differential = parts[i] && parts[i]->differential_input ? parts[i]->differential_input : differential;
        has_plain |= parts[i] && parts[i]->in_plain_input;
    }
    table->profile->differential = differential || table->options->diff;
    if (differential && (table->options->diff || table->options->flame_chart))
        return diag_fail(
            diag, "%s: this is a differential, which cannot be %s; if names merely end in a number, use --no-diff",
            differential, table->options->diff ? "compared again" : "a flame chart");
    return !differential || !has_plain ||
           diag_fail(diag, "some profiles are differentials and some are not; if names merely end in a number, use "
                           "--no-diff");
}

/* Weights with no name could be of any kind, so they are added to the shown metric, which then has no name either. */
static bool merge_into_unnamed(struct profile *profile, size_t metric)
{
    struct tree *tree = profile->tree;
    bool fits = true;
    for (node_id node = 1; node < tree->nodes.count; node++) {
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            size_t column = column_of(metric, side);
            fits = fits && tree_add(tree, node, side, tree_decimal_in(tree, column, tree_self(tree, node, column)));
        }
    }
    profile->metrics.items[0] = (struct metric){0};
    return fits;
}

/* Converts a metric's weights from seconds back to its own unit, and gives its samples in the log as many decimal
 * places as the tree has. Returns false on overflow. */
static bool settle_unit(struct profile *profile, const struct offered_metric *metric)
{
    struct tree *tree = profile->tree;
    profile->metrics.items[metric->number].name = metric->id.name;
    profile->metrics.items[metric->number].unit = metric->id.unit;
    if (!tree_raise_decimals(tree, metric->number, metric->finest))
        return false;
    unsigned decimals = tree->columns.items[column_of(metric->number, AFTER)].decimals;
    VEC_EACH(sample, profile->log.samples) {
        if (sample->column / SIDE_COUNT == metric->number && sample->decimals < decimals) {
            sample->digits *= weight_power_of_ten(decimals - sample->decimals);
            sample->decimals = (uint8_t)decimals;
        }
    }
    return tree_refine_unit(tree, metric->number, metric->finest);
}

/* Does to the log what merge_into_unnamed() does to the tree: moves a metric's samples to the unnamed metric. */
static void rename_samples(struct profile *profile, const struct offered_metric *metric)
{
    VEC_EACH(sample, profile->log.samples) {
        if (sample->column / SIDE_COUNT == metric->number) {
            sample->column %= SIDE_COUNT;
            sample->decimals -= metric->finest;
            sample->is_span = false;
        }
    }
}

bool metric_table_finish(struct metric_table *table, struct diag *diag)
{
    struct profile *profile = table->profile;
    VEC_SORT(table->all, compare_ranks);
    const struct offered_metric *shown = choose(table), *unnamed = find_unnamed(table);
    if (!report_choice(table, shown, diag) || !check_sides(table, shown, diag))
        return false;
    VEC(size_t) kept = {0};
    VEC_NEXT(kept) = shown && !unnamed ? shown->number : 0;
    bool fits = true;
    VEC_EACH(metric, table->all) {
        if (!metric->id.name || !goes_along(table, metric, shown))
            continue;
        fits = fits && settle_unit(profile, metric);
        if (metric != shown)
            VEC_NEXT(kept) = metric->number;
    }
    if (shown && unnamed && fits) {
        fits = merge_into_unnamed(profile, shown->number);
        rename_samples(profile, shown);
    }
    fits = fits && (!unnamed || settle_unit(profile, unnamed));
    profile_keep_metrics(profile, kept.items, kept.count);
    free(kept.items);
    return fits || diag_fail(diag, OVERFLOW_MESSAGE);
}

void metric_table_free(struct metric_table *table)
{
    free(table->all.items);
    map_free(&table->places);
}
