/* The part of sink.h that fills batches and hands them on. */
#include "collapse/pipeline/sink_route.h"
#include "profile/transform.h"

/* Small enough to stay in the processor's cache between its writing and its commit. */
enum { BATCH_STACKS = 2 << 10, BATCH_FRAMES = 32 << 10 };

/* The line cache is large enough for the return addresses in a profile of a large compiler. The name cache may be
 * larger, because a miss there costs more, such as demangling a symbol again. Both grow only as they fill. */
enum { LINE_CACHE_SIZE = 4 << 20, NAME_CACHE_SIZE = 16 << 20 };

struct sink *sink_new(const struct read_options *options)
{
    struct sink *sink = NEW(struct sink);
    sink->options = options;
    sink->route = NEW(struct sink_route);
    sink->seed = hash_random_seed();
    VEC_RESERVE(sink->stack, 64);
    frame_cache_init(&sink->line_cache, LINE_CACHE_SIZE);
    frame_cache_init(&sink->name_cache, NAME_CACHE_SIZE);
    return sink;
}

static void free_own(struct sink *sink)
{
    frame_cache_free(&sink->line_cache);
    frame_cache_free(&sink->name_cache);
    free(sink->stack.items);
    buffer_free(&sink->text);
    buffer_free(&sink->tidied);
    buffer_free(&sink->route->cleaned);
    free(sink->route);
    free(sink);
}

void sink_free(struct sink *sink)
{
    if (!sink)
        return;
    struct derived_stacks *derived = sink->route->derived;
    if (derived) {
        free_own(derived->sink);
        batch_free(&derived->batch);
        free(derived);
    }
    free_own(sink);
}

void sink_begin_input(struct sink *sink, struct input *input)
{
    sink->route->input = input;
    frame_cache_clear(&sink->line_cache); /* another format may read a line another way */
}

void sink_begin_block(struct sink *sink, struct slice text, struct batch *batch)
{
    struct sink_route *route = sink->route;
    lines_of_text(&sink->lines, text);
    *route = (struct sink_route){route->input, .batch = batch, .cleaned = route->cleaned, .derived = route->derived};
    sink->plan = route->input->plan;
    sink->failed = sink->only_if_asked = sink->is_span = false;
    sink->metric = (struct metric_id){0};
    sink->time_ns = NO_TIME;
    sink->thread = NO_THREAD;
    sink->tag = sink->samples = 0;
    sink_truncate(sink, 0);
}

void sink_begin_source(struct sink *sink, struct source *source, struct batch *batch)
{
    sink_begin_block(sink, SLICE(""), batch);
    lines_of_source(&sink->lines, source);
    sink->route->source = source;
}

static void stop(struct sink *sink)
{
    sink->failed = true;
    lines_stop(&sink->lines);
}

const frame_id *sink_reviewed_frames(const struct sink *sink)
{
    return sink->route->reviewed->frames.items;
}

static bool has_derived_stacks(const struct sink *sink)
{
    return sink->route->derived && sink->route->derived->batch.stacks.count;
}

struct sink *sink_for_derived(struct sink *sink)
{
    struct sink_route *route = sink->route;
    if (!route->derived) {
        route->derived = NEW(struct derived_stacks);
        route->derived->sink = sink_new(sink->options);
    }
    if (!has_derived_stacks(sink)) {
        route->derived->sink->route->input = route->input;
        sink_begin_block(route->derived->sink, SLICE(""), &route->derived->batch);
    }
    return route->derived->sink;
}

bool sink_commit(struct sink *sink, struct batch *batch)
{
    struct input *input = sink->route->input;
    sink->route->reviewed = batch;
    if (input->format->review && batch->stacks.count)
        input->format->review(input->plan, sink, batch->stacks.items, batch->stacks.count);
    bool ok = input_commit(input, batch);
    return has_derived_stacks(sink) ? input_commit(input, &sink->route->derived->batch) && ok : ok;
}

bool sink_end(struct sink *sink)
{
    struct sink_route *route = sink->route;
    /* The reader may still report an error on the current line, so that line is counted in the next batch. */
    route->batch->line_count = sink_line_in_batch(sink) - (route->source && sink_line_in_batch(sink));
    route->committed_lines += route->batch->line_count;
    sink->unchanged = 0;
    if (route->source && !sink_commit(sink, route->batch))
        stop(sink);
    return !sink->failed;
}

void sink_reverse(struct sink *sink, size_t depth)
{
    sink->unchanged = MIN(sink->unchanged, depth);
    for (size_t low = depth, high = sink->stack.count; low + 1 < high; low++, high--) {
        frame_id frame = sink->stack.items[low];
        sink->stack.items[low] = sink->stack.items[high - 1];
        sink->stack.items[high - 1] = frame;
    }
}

void sink_fail_too_deep(struct sink *sink)
{
    sink_fail(sink, "a stack is deeper than the limit of %d frames", MAX_DEPTH);
}

void sink_emit_to(struct sink *sink, enum side side, struct decimal weight)
{
    if (sink->stack.count > MAX_DEPTH)
        sink_fail_too_deep(sink);
    if (sink->failed)
        return;
    size_t depth = sink->stack.count;
    if (!depth)
        sink_push_text(sink, SLICE(NO_STACK));

    struct batch *batch = sink->route->batch;
    size_t added = sink->stack.count - sink->unchanged;
    VEC_RESERVE(batch->frames, batch->frames.count + added);
    memcpy(batch->frames.items + batch->frames.count, sink->stack.items + sink->unchanged, added * sizeof(frame_id));
    batch->frames.count += added;
    VEC_NEXT(batch->stacks) = (struct emitted){
        .digits = weight.digits,
        .decimals = (uint8_t)weight.decimals,
        .side = (uint8_t)side,
        .kept = (uint32_t)sink->unchanged,
        .added = (uint32_t)added,
        .metric = sink->metric,
        .tag = sink->tag,
        .time_ns = sink->time_ns,
        .thread = sink->thread,
        .samples = sink->samples,
        .only_if_asked = sink->only_if_asked,
        .is_span = sink->is_span,
        .line = (uint32_t)sink_line_in_batch(sink),
    };
    sink->stack.count = sink->unchanged = depth;
    /* Each batch must start with a whole stack. Deep stacks get larger batches, so that copying that first stack stays
     * a small part of the work. */
    if (sink->route->source &&
        (batch->stacks.count >= BATCH_STACKS + depth || batch->frames.count >= BATCH_FRAMES + 2 * depth))
        sink_end(sink);
}

void sink_emit_reversed(struct sink *sink, weight_t weight)
{
    sink_reverse(sink, 0);
    sink_emit(sink, weight);
    sink_truncate(sink, 0);
}

/* Commits the stacks that a reader of a whole source has emitted so far, and returns its input. Functions that change
 * the input directly call this first, so that they take effect in the right order. */
static struct input *commit_pending(struct sink *sink)
{
    if (sink->route->source && (sink->route->batch->stacks.count || has_derived_stacks(sink)) && !sink->failed)
        sink_end(sink);
    return sink->route->input;
}

void sink_offer_metrics(struct sink *sink, const struct metric_id *metrics, size_t count, size_t usual, bool *wanted)
{
    input_offer_metrics(commit_pending(sink), metrics, count, usual, wanted);
}

void sink_cover_time(struct sink *sink, uint64_t start_ns, uint64_t end_ns)
{
    struct input *input = commit_pending(sink);
    input_clock_see(&input->clock, start_ns);
    input_clock_see(&input->clock, end_ns);
}

void sink_end_document(struct sink *sink)
{
    input_end_document(commit_pending(sink));
    sink->metric = (struct metric_id){0};
    sink_truncate(sink, 0);
}

void sink_hold_stacks(struct sink *sink)
{
    sink->route->input->held = tree_new();
}

void sink_release_stacks(struct sink *sink, bool keep_before, name_id (*rename_leaf)(struct sink *, name_id))
{
    const struct tree *held = sink->route->input->held;
    name_id *leaves = rename_leaf ? NEW_ARRAY(name_id, held->nodes.count) : NULL;
    for (node_id node = 1; leaves && node < held->nodes.count; node++)
        if (tree_has_self(held, node))
            leaves[node] = rename_leaf(sink, held->nodes.items[node].frame);
    if (!input_release(sink->route->input, keep_before, leaves))
        stop(sink);
    free(leaves);
}

struct replacement {
    struct sink *sink;
    frame_replacer *push;
    void *context;
};

static struct place replace_step(struct profile *profile, node_id node, struct place place, void *context)
{
    const struct replacement *replacement = context;
    sink_truncate(replacement->sink, 0);
    replacement->push(replacement->sink, profile->tree->nodes.items[node].frame, replacement->context);
    VEC_EACH(frame, replacement->sink->stack)
        place.node = transform_child(profile, place.node, *frame, node);
    return place;
}

void sink_replace_frames(struct sink *sink, frame_replacer *push, void *context)
{
    struct input *input = commit_pending(sink);
    if (!input_clock_flush(&input->clock, input->collector))
        sink_fail(sink, OVERFLOW_MESSAGE);
    transform_rewrite(input->collector->profile, replace_step, &(struct replacement){sink, push, context});
    sink_truncate(sink, 0);
}

void sink_count_lost(struct sink *sink, uint64_t samples)
{
    sink->route->batch->findings.lost += samples;
}

bool sink_fail(struct sink *sink, const char *format, ...)
{
    if (sink->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&sink->route->batch->error, format, arguments);
    va_end(arguments);
    sink->route->batch->findings.error_line = sink_line_in_batch(sink);
    stop(sink);
    return false;
}

void sink_note(struct sink *sink, const char *format, ...)
{
    enum { MOST_NOTE_BYTES = 16 << 10 };
    struct buffer *notes = &sink->route->batch->notes;
    if (notes->size > MOST_NOTE_BYTES)
        return;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(notes, format, arguments);
    va_end(arguments);
    buffer_add_byte(notes, '\0');
}

void sink_caveat(struct sink *sink, const char *sentence)
{
    sink_note(sink, "%s", sentence);
    sink->route->input->caveat = sink_name(sink, slice_of(sentence));
}

void *sink_lock_summary(struct sink *sink)
{
    struct input *input = sink->route->input;
    pthread_mutex_lock(&input->collector->lock);
    return collector_summary(input->collector, input->format->family);
}

void sink_unlock_summary(struct sink *sink)
{
    pthread_mutex_unlock(&sink->route->input->collector->lock);
}

struct source *sink_source(struct sink *sink)
{
    return sink->route->source;
}

void sink_skip_banner(struct sink *sink, size_t size)
{
    uint64_t lines_before = sink->lines.number;
    lines_of_text(&sink->lines, slice_first(source_peek(sink_source(sink), size), size));
    sink->lines.number = lines_before;
    for (struct slice line; sink_line(sink, &line);)
        if (line.size)
            sink_unreadable(sink);
    source_skip(sink_source(sink), size);
}

struct slice sink_whole_source(struct sink *sink)
{
    struct source *source = sink_source(sink);
    struct slice all = source_peek(source, source->file_size > MAX_HELD_SIZE ? 0 : MAX_HELD_SIZE + 1);
    if (source->ended && all.size <= MAX_HELD_SIZE)
        return all;
    sink_fail(sink, "this format must be held in memory, and is past the limit of %d MiB", MAX_HELD_SIZE >> 20);
    return SLICE("");
}
