#include "collapse/pipeline/collector.h"

#include "core/parallel.h"
#include "profile/chart.h"

#include <inttypes.h>

void collector_init(struct collector *collector, const struct read_options *options)
{
    *collector = (struct collector){.options = options, .profile = profile_new()};
    pthread_mutex_init(&collector->names_lock, NULL);
    pthread_mutex_init(&collector->lock, NULL);
}

name_id collector_name(struct collector *collector, struct slice text)
{
    uint32_t hash = names_hash(collector->profile->names, text);
    parallel_lock_briefly(&collector->names_lock);
    name_id name = names_intern_hashed(collector->profile->names, text, hash);
    pthread_mutex_unlock(&collector->names_lock);
    return name;
}

struct slice collector_text(struct collector *collector, name_id name)
{
    pthread_mutex_lock(&collector->names_lock);
    struct slice text = profile_text(collector->profile, name);
    pthread_mutex_unlock(&collector->names_lock);
    return text;
}

/* `cycles` also asks for `cycles:u` and `cycles/period=9/`, and `bytes` for bpftrace's `@bytes`. */
static bool answers_to(struct slice metric, const char *asked)
{
    if (asked[0] != '@')
        slice_take(&metric, "@");
    return slice_take(&metric, asked) && (!metric.size || is_one_of(metric.data[0], ":/"));
}

static bool is_wanted(struct collector *collector, name_id metric)
{
    if (collector->profile->metric)
        return metric == collector->profile->metric;
    return !collector->options->metric || answers_to(collector_text(collector, metric), collector->options->metric);
}

static void note_offer(struct collector *collector, name_id metric)
{
    if (map_get(&collector->metric_seen, metric))
        return;
    map_put(&collector->metric_seen, metric, 1);
    VEC_NEXT(collector->metrics) = metric;
}

static bool accept_metric(struct collector *collector, struct metric_id metric)
{
    struct profile *profile = collector->profile;
    if (!metric.name) {
        collector->has_unitless = true;
        return true;
    }
    if (metric.name == profile->metric && metric.unit == profile->unit)
        return true;
    bool is_new = !map_get(&collector->metric_seen, metric.name);
    note_offer(collector, metric.name);
    if (profile->metric == metric.name) { /* the same word for another thing */
        struct buffer both = {0};
        buffer_add(&both, collector_text(collector, metric.name));
        buffer_printf(&both, " in %s", metric.unit ? collector_text(collector, metric.unit).data : "another unit");
        note_offer(collector, collector_name(collector, buffer_slice(&both)));
        buffer_free(&both);
    }
    if (profile->metric || !is_new || !is_wanted(collector, metric.name))
        return false;
    profile->metric = metric.name;
    profile->unit = metric.unit;
    return true;
}

size_t collector_choose_metric(struct collector *collector, const struct metric_id *metrics, size_t count, size_t usual)
{
    const char *asked = collector->options->metric;
    size_t chosen = count;
    pthread_mutex_lock(&collector->lock);
    for (size_t i = 0; i < count; i++) {
        bool exact = asked && slice_is(collector_text(collector, metrics[i].name), asked);
        if (is_wanted(collector, metrics[i].name) && (chosen == count || exact || (!asked && i == usual)))
            chosen = i;
    }
    if (chosen < count && !accept_metric(collector, metrics[chosen]))
        chosen = count;
    for (size_t i = 0; i < count; i++)
        note_offer(collector, metrics[i].name);
    pthread_mutex_unlock(&collector->lock);
    return chosen;
}

bool collector_has_metric(struct collector *collector)
{
    pthread_mutex_lock(&collector->lock);
    bool has_metric = collector->profile->metric;
    pthread_mutex_unlock(&collector->lock);
    return has_metric;
}

void collector_explain(struct collector *collector, name_id frame, const char *cause)
{
    pthread_mutex_lock(&collector->lock);
    VEC_NEXT(collector->health.causes) = (struct known_cause){cause, frame};
    pthread_mutex_unlock(&collector->lock);
}

static bool fail_at(const struct input *input, uint64_t line, struct slice cause)
{
    if (!line)
        return diag_fail(input->diag, "%s: %.*s", input->name, (int)cause.size, cause.data);
    return diag_fail(input->diag, "%s: line %" PRIu64 ": %.*s", input->name, input->line_count + line, (int)cause.size,
                     cause.data);
}

static bool fail_overflow(const struct input *input, uint64_t line)
{
    return fail_at(input, line,
                   SLICE("overflow: the total weight is past 64 bits, or has too many digits to be exact"));
}

/* The node of the collector's stack, whose frames are known to match the path as far as `same`. */
static node_id find_node(struct collector *collector, struct tree *tree, size_t same)
{
    size_t depth = collector->stack.count, known = MIN(collector->path.count - 1, depth);
    VEC_RESERVE(collector->path, depth + 1);
    node_id *path = collector->path.items;
    const name_id *stack = collector->stack.items;
    while (same < known && tree->nodes.items[path[same + 1]].name == stack[same])
        same++;
    tree_descend(tree, path[same], stack + same, depth - same, path + same + 1);
    collector->path.count = depth + 1;
    return path[depth];
}

static node_id root_of(const struct input *input)
{
    return input->prefix ? tree_child(input->collector->profile->tree, ROOT, input->prefix) : ROOT;
}

static bool is_in_window(struct input *input, const struct record *record)
{
    const struct time_window *window = &input->collector->options->time;
    if (!input->has_first_time)
        input->first_time_ns = record->time_ns;
    input->has_first_time = true;
    uint64_t time = record->time_ns - MIN(record->time_ns, input->first_time_ns);
    return time >= window->from_ns && time < window->to_ns;
}

static void add_run(struct input *input, const struct record *record, node_id node)
{
    struct collector *collector = input->collector;
    if (!map_get(&input->threads, record->thread))
        map_put(&input->threads, record->thread, ++collector->thread_count);
    VEC_NEXT(collector->profile->timeline) =
        (struct run){record->digits, node, map_get(&input->threads, record->thread) - 1, record->decimals};
}

static bool is_accepted(struct input *input, const struct record *record)
{
    struct collector *collector = input->collector;
    bool in_window = !collector->options->time.is_set || is_in_window(input, record);
    if (record->only_if_asked && !collector->options->metric && record->metric.name != collector->profile->metric) {
        note_offer(collector, record->metric.name);
        return false;
    }
    if (!accept_metric(collector, record->metric)) {
        input->left_out = true;
        return false;
    }
    input->has_columns[record->column] = true;
    return in_window && record->digits;
}

static bool add_records(struct input *input, const struct batch *batch)
{
    struct collector *collector = input->collector;
    struct tree *tree = input->own_tree ? input->own_tree : collector->profile->tree;
    const name_id *frames = batch->frames.items;
    size_t same = 0;
    collector->path.count = 0;
    VEC_NEXT(collector->path) = input->own_tree ? ROOT : root_of(input);
    VEC_EACH(record, batch->records) {
        collector->stack.count = record->kept + record->added;
        VEC_RESERVE(collector->stack, collector->stack.count);
        memcpy(collector->stack.items + record->kept, frames, record->added * sizeof *frames);
        frames += record->added;
        same = MIN(same, record->kept);
        if (collector->options->time.is_set && record->time_ns == NO_TIME)
            return diag_misuse(input->diag, "%s: its samples have no times, so --time cannot choose among them",
                               input->name);
        if (!is_accepted(input, record))
            continue;
        if (input->has_health)
            health_add(&collector->health, record->tag, (double)(uint64_t)record->digits);
        node_id node = find_node(collector, tree, same);
        same = collector->stack.count;
        if (collector->options->flame_chart)
            add_run(input, record, node);
        if (!tree_add(tree, node, input->is_before && tree != input->own_tree ? BEFORE : record->column,
                      (struct decimal){record->digits, record->decimals}))
            return fail_overflow(input, record->line);
    }
    return true;
}

static void add_tally(struct line_tally *sum, struct line_tally part, uint64_t lines_before)
{
    if (!sum->count)
        sum->first = lines_before + part.first;
    sum->count += part.count;
}

static bool add_findings(struct input *input, const struct batch *batch)
{
    const struct batch_findings *found = &batch->findings;
    add_tally(&input->findings.unreadable, found->unreadable, input->line_count);
    add_tally(&input->findings.damaged, found->damaged, input->line_count);
    input->has_records |= batch->records.count > 0;
    input->findings.lost += found->lost;
    input->findings.has_one_column |= found->has_one_column;
    for (struct slice notes = buffer_slice(&batch->notes); notes.size;)
        diag_note(input->diag, "%s: %s", input->name, slice_take_until(&notes, '\0').data);
    return !batch->error.size || fail_at(input, found->error_line, buffer_slice(&batch->error));
}

bool input_commit(struct input *input, struct batch *batch)
{
    if (input->review)
        input->review(input, batch);
    pthread_mutex_lock(&input->collector->lock);
    bool ok = add_records(input, batch);
    pthread_mutex_unlock(&input->collector->lock);
    ok = ok && add_findings(input, batch);
    input->line_count += batch->line_count;
    batch_clear(batch);
    return ok;
}

bool input_merge_own_tree(struct input *input, bool keep_before, name_id (*rename_leaf)(struct collector *, name_id))
{
    struct collector *collector = input->collector;
    const struct tree *own = input->own_tree;
    bool ok = true;
    pthread_mutex_lock(&collector->lock);
    struct tree *tree = collector->profile->tree;
    node_id *places = NEW_ARRAY(node_id, own->nodes.count);
    bool *calls = NEW_ARRAY(bool, own->nodes.count);
    places[ROOT] = root_of(input);
    VEC_EACH(node, own->nodes)
        calls[node->parent] = true;
    for (node_id id = 1; ok && id < own->nodes.count; id++) {
        const struct node *node = &own->nodes.items[id];
        if (calls[id])
            places[id] = tree_child(tree, places[node->parent], node->name);
        if (!tree_has_self(own, id))
            continue;
        node_id leaf =
            tree_child(tree, places[node->parent], rename_leaf ? rename_leaf(collector, node->name) : node->name);
        ok = keep_before ? tree_add_self_of(tree, leaf, own, id)
                         : tree_add(tree, leaf, input->is_before ? BEFORE : AFTER,
                                    tree_decimal(own, tree_self(own, id, AFTER)));
    }
    pthread_mutex_unlock(&collector->lock);
    free(calls);
    free(places);
    input->has_columns[BEFORE] &= keep_before;
    return ok || fail_overflow(input, 0);
}

static bool account_for_lines(const struct input *input)
{
    /* With more of the data than this missing, the graph would mislead. */
    enum { MOST_DAMAGED_PERCENT = 2 };
    struct line_tally unreadable = input->findings.unreadable, damaged = input->findings.damaged;
    if (!unreadable.count)
        return true;
    if (!input->has_records && !input->left_out)
        return diag_fail(input->diag, "%s: line %" PRIu64 " and all after it are not in this format", input->name,
                         unreadable.first);
    uint64_t data_lines = input->line_count + damaged.count - MIN(input->line_count, unreadable.count);
    if (damaged.count * 100 > data_lines * MOST_DAMAGED_PERCENT)
        return diag_fail(input->diag,
                         "%s: line %" PRIu64 " looks like data but cannot be read, as do %" PRIu64 " more; the file "
                         "is damaged, has a log's prefix on its lines, or joins unlike recordings",
                         input->name, damaged.first, damaged.count - 1);
    diag_note(input->diag, "%s: skipped %" PRIu64 " unreadable line%s, starting with line %" PRIu64, input->name,
              unreadable.count, unreadable.count == 1 ? "" : "s", unreadable.first);
    return true;
}

bool input_finish(struct input *input)
{
    struct collector *collector = input->collector;
    const struct batch_findings *found = &input->findings;
    if (!account_for_lines(input))
        return false;
    if (input->has_columns[BEFORE] && (collector->options->diff || collector->options->flame_chart))
        return diag_fail(
            input->diag,
            "%s: this is a differential, which cannot be %s; if names merely end in a number, use --no-diff",
            input->name, collector->options->diff ? "compared again" : "a flame chart");
    if (found->lost)
        diag_note(input->diag,
                  "%s: the profiler lost %" PRIu64 " samples; record at a lower rate, or with a larger buffer "
                  "(perf record -m 64M, dtrace -x aggsize=64m)",
                  input->name, found->lost);
    pthread_mutex_lock(&collector->lock);
    collector->has_unlike_input |= input->left_out && !input->has_columns[AFTER] && !input->has_columns[BEFORE];
    collector->has_differential |= input->has_columns[BEFORE];
    collector->has_plain |= input->has_columns[AFTER] && !input->has_columns[BEFORE];
    pthread_mutex_unlock(&collector->lock);
    return true;
}

void input_free(struct input *input)
{
    tree_free(input->own_tree);
    map_free(&input->threads);
}

static bool report_metrics(struct collector *collector, struct diag *diag)
{
    enum { MOST_LISTED = 30 };
    const struct profile *profile = collector->profile;
    const char *asked = collector->options->metric;
    struct buffer others = {0};
    /* Threads that each read an input offer its metrics in no fixed order. */
    if (collector->metrics.count)
        names_sort(profile->names, collector->metrics.items, collector->metrics.count);
    for (size_t i = 0; i < MIN(collector->metrics.count, MOST_LISTED); i++)
        if (collector->metrics.items[i] != profile->metric)
            buffer_add_listed(&others, profile_text(profile, collector->metrics.items[i]));
    if (collector->metrics.count > MOST_LISTED)
        buffer_add_text(&others, " and more");
    bool ok = true;
    if (asked && !profile->metric && others.size)
        ok = diag_misuse(diag, "there is no metric '%s'; the choices are: %s", asked, buffer_string(&others));
    else if (asked && !profile->metric && collector->has_unitless)
        ok = diag_misuse(diag, "there is no metric '%s': this input has one weight, with no name", asked);
    else if (collector->options->diff && others.size && collector->has_unlike_input)
        ok = diag_fail(diag, "cannot compare unlike units: one profile weighs %s, and the other %s",
                       profile_text(profile, profile->metric).data, buffer_string(&others));
    else if (others.size && (!asked || collector->has_unlike_input) && profile->metric)
        diag_note(diag, "weighed by %s; left out: %s (choose with --metric)",
                  profile_text(profile, profile->metric).data, buffer_string(&others));
    else if (others.size && !asked)
        diag_note(diag, "left out: %s (choose with --metric)", buffer_string(&others));
    buffer_free(&others);
    return ok;
}

static enum recorder recorder_of(const struct read_options *options)
{
    return options->is_attached ? ATTACHED_BY_US : options->is_live ? RECORDED_BY_US : RECORDED_BY_PERF;
}

struct profile *collector_finish(struct collector *collector, struct diag *diag)
{
    struct profile *profile = collector->profile;
    bool ok = diag->status == EXIT_OK && report_metrics(collector, diag);
    if (ok && collector->has_plain && collector->has_differential)
        ok = diag_fail(diag, "some inputs are differentials and some are not; if names merely end in a number, "
                             "use --no-diff");
    if (ok)
        health_report(&collector->health, profile->names, recorder_of(collector->options), diag);
    health_free(&collector->health);
    chart_group_threads(profile);
    profile->differential = collector->has_differential || collector->options->diff;
    if (collector->has_unitless)
        profile->metric = profile->unit = NO_NAME;
    pthread_mutex_destroy(&collector->names_lock);
    pthread_mutex_destroy(&collector->lock);
    map_free(&collector->metric_seen);
    free(collector->metrics.items);
    free(collector->stack.items);
    free(collector->path.items);
    if (ok)
        return profile;
    profile_free(profile);
    return NULL;
}
