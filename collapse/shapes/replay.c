#include "collapse/shapes/replay.h"

#include "profile/paths.h"

/* The profile numbers its frames and metrics in its own way, so each is translated to the sink's. */
struct replay {
    struct sink *sink;
    const struct profile *profile;
    uint64_t start_ns;
    frame_id *frames; /* for each of the profile's frames, the sink's frame, or 0 until it is used */
    struct metric_id *metrics;
    bool *wanted;           /* by metric */
    uint64_t *samples_left; /* by column: the part of its count of samples that has not been emitted yet */
    struct tree_path path;
};

static frame_id sink_frame_of(struct replay *replay, frame_id id)
{
    const struct profile *profile = replay->profile;
    if (replay->frames[id])
        return replay->frames[id];
    struct frame frame = frames_get(&profile->frames, id);
    struct frame_details details = {profile_text(profile, frame.function), profile_text(profile, frame.module),
                                    paths_full_file(profile, frame.file), frame.line, frame.kind};
    name_id name = sink_name(replay->sink, profile_text(profile, frame.name));
    return replay->frames[id] = id == frame.name ? name : sink_describe(replay->sink, name, &details);
}

/* Makes the sink's stack that of this node. */
static void go_to(struct replay *replay, node_id node)
{
    const struct tree *tree = replay->profile->tree;
    struct tree_path *path = &replay->path;
    tree_path_move(path, tree, node);
    size_t hidden = replay->sink->options->no_comm; /* --no-comm hides the first frame, which is the process */
    sink_truncate(replay->sink, path->shared - MIN(path->shared, hidden));
    for (size_t depth = MAX(path->shared, hidden); depth < path->nodes.count; depth++) {
        frame_id frame = tree->nodes.items[path->nodes.items[depth]].frame;
        if (frame) /* a chart's gap has none */
            sink_push(replay->sink, sink_frame_of(replay, frame));
    }
}

/* Emits a node's own weight. Without a sample log, only each metric's total number of samples is known, so it all goes
 * with the first stacks. A chart gets none, since it would take the number for those stacks' own. */
static void emit_self(struct replay *replay, node_id node, size_t metric, enum side side)
{
    const struct tree *tree = replay->profile->tree;
    struct sink *sink = replay->sink;
    size_t column = column_of(metric, side);
    weight_t weight = tree_self(tree, node, column);
    uint64_t *samples_left = &replay->samples_left[column];
    sink->samples = weight && !sink->options->flame_chart ? (uint32_t)MIN(*samples_left, UINT32_MAX) : 0;
    *samples_left -= sink->samples;
    sink->metric = replay->metrics[metric];
    sink_emit_to(sink, side, tree_decimal_in(tree, column, weight));
}

static void emit_tree(struct replay *replay)
{
    const struct profile *profile = replay->profile;
    for (node_id node = 0; node < profile->tree->nodes.count && !replay->sink->failed; node++) {
        for (size_t metric = 0; tree_has_self(profile->tree, node) && metric < profile->metrics.count; metric++) {
            if (!replay->wanted[metric])
                continue;
            go_to(replay, node);
            emit_self(replay, node, metric, AFTER);
            if (profile->differential)
                emit_self(replay, node, metric, BEFORE);
        }
    }
}

/* Checks --time against the graph's clock. Except for spans, its times were rounded down to a tick, so a window with an
 * edge between two ticks gains or loses some samples. That is an error if the window is only a few ticks long, and
 * otherwise a note. */
static void check_window(struct sink *sink, const struct sample_log *log)
{
    enum { FEWEST_TICKS = 20 };
    const struct time_window *window = &sink->options->time;
    if (!window->is_set || !log->tick_ns || window->from_ns > log->duration_ns ||
        (window->from_ns % log->tick_ns == 0 &&
         (window->to_ns > log->duration_ns || window->to_ns % log->tick_ns == 0)))
        return;
    bool has_rounded_times = false;
    VEC_EACH(sample, log->samples)
        has_rounded_times |= !sample->is_span;
    double tick = (double)log->tick_ns / 1e9;
    if (has_rounded_times && (MIN(window->to_ns, log->duration_ns) - window->from_ns) / log->tick_ns < FEWEST_TICKS)
        sink_fail(sink, "this graph keeps times in steps of %g s; give --time multiples of that", tick);
    else if (has_rounded_times)
        sink_note(sink, "this graph keeps times in steps of %g s, so --time is only as exact as that", tick);
}

static int compare_times(const void *left, const void *right)
{
    const struct sample *a = *(const struct sample *const *)left, *b = *(const struct sample *const *)right;
    return a->time_ns != b->time_ns ? ORDER(a->time_ns, b->time_ns) : ORDER(a, b);
}

/* A thread that changes its name is stored once for each name, but has one lane in a chart. So each input's samples,
 * which lie together, are put in time order. */
static void order_for_chart(const struct profile *profile, const struct sample **samples, size_t count)
{
    const struct thread *threads = profile->threads.items;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && threads[samples[end]->thread].input == threads[samples[start]->thread].input)
            end++;
        qsort((void *)(samples + start), end - start, sizeof(const struct sample *), compare_times);
    }
}

static void emit_samples(struct replay *replay)
{
    const struct profile *profile = replay->profile;
    const struct sample_log *log = &profile->log;
    struct sink *sink = replay->sink;
    if (log->has_times) {
        sink_cover_time(sink, replay->start_ns, replay->start_ns + log->duration_ns);
        check_window(sink, log);
    }
    VEC(const struct sample *) order = {0};
    VEC_EACH(sample, log->samples)
        if (replay->wanted[sample->column / SIDE_COUNT])
            VEC_NEXT(order) = sample;
    if (sink->options->flame_chart)
        order_for_chart(profile, order.items, order.count);
    thread_id last_thread = NO_THREAD;
    for (size_t i = 0; i < order.count && !sink->failed; i++) {
        const struct sample *sample = order.items[i];
        const struct thread *thread = &profile->threads.items[sample->thread];
        if (sample->thread != last_thread)
            sink->thread = sink_thread(sink, profile_text(profile, thread->name), profile_text(profile, thread->id),
                                       profile_text(profile, thread->process));
        last_thread = sample->thread;
        go_to(replay, sample->node);
        sink->metric = replay->metrics[sample->column / SIDE_COUNT];
        sink->time_ns = log->has_times ? replay->start_ns + sample->time_ns : NO_TIME;
        sink->is_span = sample->is_span;
        sink->samples = sample->count;
        sink_emit_to(sink, AFTER, tree_decimal_in(profile->tree, sample->column, sample->digits));
    }
    free((void *)order.items);
    sink->time_ns = NO_TIME;
    sink->thread = NO_THREAD;
    sink->is_span = false;
}

void replay_profile(struct sink *sink, const struct profile *profile, uint64_t start_ns)
{
    size_t count = profile->metrics.count;
    struct replay replay = {sink,
                            profile,
                            start_ns,
                            NEW_ARRAY(frame_id, names_count(profile->names)),
                            NEW_ARRAY(struct metric_id, count),
                            NEW_ARRAY(bool, count),
                            NEW_ARRAY(uint64_t, count * SIDE_COUNT)};
    for (size_t i = 0; i < count; i++) {
        const struct metric *metric = &profile->metrics.items[i];
        replay.metrics[i] =
            metric->name ? sink_metric(sink, profile_text(profile, metric->name), profile_text(profile, metric->unit))
                         : sink->metric;
        replay.wanted[i] = true;
        memcpy(&replay.samples_left[column_of(i, AFTER)], metric->samples, sizeof metric->samples);
    }
    if (count > 1)
        sink_offer_metrics(sink, replay.metrics, count, 0, replay.wanted);
    if (profile->log.samples.count && (sink_wants_times(sink) || sink_wants_threads(sink)))
        emit_samples(&replay);
    else
        emit_tree(&replay);
    free(replay.frames);
    free(replay.metrics);
    free(replay.wanted);
    free(replay.samples_left);
    tree_path_free(&replay.path);
}
