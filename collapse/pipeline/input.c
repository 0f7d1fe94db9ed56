#include "collapse/pipeline/input.h"

#include "profile/units.h"

/* Finds or adds a metric of this input, and enters it in the collector's table. The caller holds the collector's
 * lock. */
static struct input_metric *offer(struct input *input, struct metric_id id, bool may_be_default)
{
    struct collector *collector = input->collector;
    uint64_t key = (uint64_t)id.name << 32 | id.unit;
    uint32_t place = map_get(&input->metric_places, key);
    if (place && (input->metrics.items[place - 1].may_be_default || !may_be_default))
        return &input->metrics.items[place - 1];
    if (!place) {
        VEC_NEXT(input->metrics) = (struct input_metric){id};
        map_put(&input->metric_places, key, place = (uint32_t)input->metrics.count);
    }
    struct input_metric *metric = &input->metrics.items[place - 1];
    struct slice unit = collector_text(collector, id.unit);
    metric->index = metric_table_offer(&collector->metrics, id, collector_text(collector, id.name), unit,
                                       (uint64_t)input->number << 32 | place, may_be_default);
    metric->decimals = unit_named(unit).decimals;
    metric->may_be_default = may_be_default;
    input->has_asked_metric |= collector->metrics.all.items[metric->index].is_asked_for;
    return metric;
}

void input_offer_metrics(struct input *input, const struct metric_id *metrics, size_t count, size_t usual, bool *wanted)
{
    pthread_mutex_lock(&input->collector->lock);
    if (usual < count)
        offer(input, metrics[usual], true);
    for (size_t i = 0; i < count; i++) {
        size_t index = offer(input, metrics[i], true)->index;
        if (wanted)
            wanted[i] = metric_table_wants(&input->collector->metrics, index);
        input->has_stacks |= wanted && !wanted[i]; /* they will not be emitted, but the input is not empty */
    }
    pthread_mutex_unlock(&input->collector->lock);
}

/* Returns how many frames at the root this stack shares with `input->path`. The first `same` are already known to
 * match. */
static size_t shared_depth(const struct input *input, const struct tree *tree, const frame_id *frames, size_t count,
                           size_t same)
{
    size_t known = MIN(input->path.count - 1, count);
    while (same < known && tree->nodes.items[input->path.items[same + 1]].frame == frames[same])
        same++;
    return same;
}

/* For each of the next few stacks of a batch, how much of it is in the tree already. Looking them up together lets
 * their cache misses overlap. */
struct lookahead {
    struct descent descents[MOST_DESCENTS];
    size_t taken, count;
};

/* Looks up the coming stacks, and stops at one that keeps frames of the stack before it. Such a stack has too few
 * frames left to look up for this to pay. */
static void look_ahead(struct lookahead *ahead, const struct input *input, const struct tree *tree,
                       const struct emitted *stack, const struct emitted *end, const frame_id *frames)
{
    ahead->taken = ahead->count = 0;
    for (; stack < end && !stack->kept && ahead->count < MOST_DESCENTS; frames += stack++->added) {
        size_t same = shared_depth(input, tree, frames, stack->added, 0);
        ahead->descents[ahead->count++] =
            (struct descent){frames + same, stack->added - (uint32_t)same, input->path.items[same]};
    }
    tree_follow(tree, ahead->descents, ahead->count);
}

/* Finds or adds the node for `input->stack`, and updates `input->path` to lead to it. The first `same` frames are known
 * to match the old path. `found` is the result of look_ahead() for this stack, or NULL. */
static node_id find_node(struct input *input, struct tree *tree, size_t same, const struct descent *found)
{
    size_t depth = input->stack.count;
    VEC_RESERVE(input->path, depth + 1);
    node_id *path = input->path.items;
    if (found) {
        same = depth - found->count;
        node_id node = found->node;
        for (size_t at = same; at && (at >= input->path.count || path[at] != node); at--) {
            path[at] = node;
            node = tree->nodes.items[node].parent;
        }
    } else {
        same = shared_depth(input, tree, input->stack.items, depth, same);
    }
    tree_descend(tree, path[same], input->stack.items + same, depth - same, path + same + 1);
    input->path.count = depth + 1;
    return path[depth];
}

static node_id root_of(const struct input *input)
{
    return input->prefix ? tree_child(input->collector->profile->tree, ROOT, input->prefix) : ROOT;
}

/* Fails because --time or --thread was given for an input that has no times or threads. `what` is the option's name. */
static bool fail_to_select(const struct input *input, const char *what)
{
    return diag_misuse(input->accounts.diag, "%s: its samples have no %ss, so --%s cannot choose among them",
                       input->accounts.name, what, what);
}

static bool add_weight(struct input *input, const struct emitted *stack, const struct input_metric *metric,
                       node_id node)
{
    size_t number = input->collector->metrics.all.items[metric->index].number;
    struct sample sample = {.digits = stack->digits,
                            .time_ns = stack->time_ns,
                            .node = node,
                            .thread = stack->thread,
                            .count = stack->samples,
                            .column = (uint16_t)column_of(number, input->is_before ? BEFORE : stack->side),
                            .decimals = (uint8_t)(stack->decimals + metric->decimals),
                            .is_span = stack->is_span && stack->time_ns != NO_TIME};
    if (input->held)
        return tree_add(input->held, node, stack->side, (struct decimal){stack->digits, stack->decimals});
    return input_clock_add(&input->clock, input->collector, &sample);
}

static bool add_stacks(struct input *input, const struct batch *batch)
{
    struct collector *collector = input->collector;
    struct tree *tree = input->held ? input->held : collector->profile->tree;
    const frame_id *frames = batch->frames.items;
    bool selects_threads = collector->options->thread_patterns.count;
    struct input_metric *metric = NULL;
    struct lookahead ahead = {0};
    size_t same = 0;
    input->path.count = 0;
    VEC_NEXT(input->path) = input->held ? ROOT : root_of(input);
    VEC_EACH(stack, batch->stacks) {
        if (ahead.taken == ahead.count && !stack->kept)
            look_ahead(&ahead, input, tree, stack, batch->stacks.items + batch->stacks.count, frames);
        const struct descent *found = ahead.taken < ahead.count ? &ahead.descents[ahead.taken++] : NULL;
        input->stack.count = stack->kept + stack->added;
        VEC_RESERVE(input->stack, input->stack.count);
        memcpy(input->stack.items + stack->kept, frames, stack->added * sizeof *frames);
        frames += stack->added;
        same = MIN(same, stack->kept);
        if (!metric || metric->id.name != stack->metric.name || metric->id.unit != stack->metric.unit ||
            (!metric->may_be_default && !stack->only_if_asked))
            metric = offer(input, stack->metric, !stack->only_if_asked);
        if (collector->options->time.is_set && stack->time_ns == NO_TIME && stack->digits)
            return fail_to_select(input, "time");
        input->has_threads |= stack->thread != NO_THREAD;
        input_clock_see(&input->clock, stack->time_ns);
        struct offered_metric *offered = &collector->metrics.all.items[metric->index];
        metric->has_sides[stack->side] = true;
        offered->has_weight |= stack->digits > 0;
        if (!offered->is_kept || !stack->digits ||
            (selects_threads && !collector->selected_threads.items[stack->thread]))
            continue;
        node_id node = find_node(input, tree, same, found);
        same = input->stack.count;
        if (!add_weight(input, stack, metric, node))
            return accounts_fail_at(&input->accounts, stack->line, SLICE(OVERFLOW_MESSAGE));
    }
    return true;
}

bool input_commit(struct input *input, struct batch *batch)
{
    input->has_stacks |= batch->stacks.count > 0;
    pthread_mutex_lock(&input->collector->lock);
    bool ok = add_stacks(input, batch);
    pthread_mutex_unlock(&input->collector->lock);
    ok = ok && accounts_add(&input->accounts, batch);
    batch_clear(batch);
    return ok;
}

void input_end_document(struct input *input)
{
    pthread_mutex_lock(&input->collector->lock);
    VEC_EACH(metric, input->metrics) {
        struct offered_metric *offered = &input->collector->metrics.all.items[metric->index];
        const char *name = input->accounts.name;
        offered->in_plain_input |= metric->has_sides[AFTER] && !metric->has_sides[BEFORE];
        if (metric->has_sides[BEFORE] &&
            (!offered->differential_input || strcmp(name, offered->differential_input) < 0))
            offered->differential_input = name;
        metric->has_sides[AFTER] = metric->has_sides[BEFORE] = false;
    }
    pthread_mutex_unlock(&input->collector->lock);
}

bool input_release(struct input *input, bool keep_before, const name_id *leaves)
{
    const struct tree *held = input->held;
    struct tree *tree = input->collector->profile->tree;
    node_id *places = NEW_ARRAY(node_id, held->nodes.count);
    bool *calls = NEW_ARRAY(bool, held->nodes.count), ok = true;
    VEC_EACH(node, held->nodes)
        calls[node->parent] = true;
    pthread_mutex_lock(&input->collector->lock);
    input->collector->lacks_times = input->collector->lacks_log = true;
    places[ROOT] = root_of(input);
    for (node_id id = 1; ok && id < held->nodes.count; id++) {
        const struct node *node = &held->nodes.items[id];
        if (calls[id])
            places[id] = tree_child(tree, places[node->parent], node->frame);
        node_id leaf =
            tree_has_self(held, id) ? tree_child(tree, places[node->parent], leaves ? leaves[id] : node->frame) : ROOT;
        for (size_t side = 0; leaf && side < (keep_before ? SIDE_COUNT : 1); side++)
            ok = ok &&
                 tree_add(tree, leaf, input->is_before ? BEFORE : side, tree_decimal(held, tree_self(held, id, side)));
    }
    pthread_mutex_unlock(&input->collector->lock);
    free(calls);
    free(places);
    VEC_EACH(metric, input->metrics)
        metric->has_sides[BEFORE] &= keep_before;
    return ok || accounts_fail_at(&input->accounts, 0, SLICE(OVERFLOW_MESSAGE));
}

bool input_finish(struct input *input)
{
    struct collector *collector = input->collector;
    /* This can be checked only at the end, because a log or a dump may name the threads of only some of its stacks. */
    if (collector->options->thread_patterns.count && input->has_stacks && !input->has_threads)
        return fail_to_select(input, "thread");
    input_end_document(input);
    pthread_mutex_lock(&collector->lock);
    bool fits = input_clock_flush(&input->clock, collector);
    collector->metrics.has_input_without_asked |= input->has_stacks && !input->has_asked_metric;
    pthread_mutex_unlock(&collector->lock);
    if (!fits)
        return accounts_fail_at(&input->accounts, 0, SLICE(OVERFLOW_MESSAGE));
    /* The format's advice is about running the profiler oneself. */
    const char *cure = collector->options->is_live ? "with --call-graph fp" : input->format->cure_for_loss;
    return accounts_report(&input->accounts, input->has_stacks, cure);
}

void input_free(struct input *input)
{
    tree_free(input->held);
    input_clock_free(&input->clock);
    map_free(&input->metric_places);
    free(input->metrics.items);
    free(input->stack.items);
    free(input->path.items);
}
