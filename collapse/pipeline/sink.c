#include "collapse/sink.h"

/* Small enough to stay in the processor's cache between its writing and its commit. */
enum { BATCH_RECORDS = 2 << 10, BATCH_FRAMES = 32 << 10 };

/* The first holds the return addresses of a large compiler's profile. A miss in the second takes a shared lock, and
 * it grows only as the profile's names do. */
enum { LINE_CACHE_SIZE = 4 << 20, NAME_CACHE_SIZE = 16 << 20 };

struct sink *sink_new(const struct read_options *options)
{
    struct sink *sink = NEW(struct sink);
    sink->options = options;
    sink->seed = hash_random_seed();
    VEC_RESERVE(sink->stack, 64);
    frame_cache_init(&sink->line_cache, LINE_CACHE_SIZE);
    frame_cache_init(&sink->name_cache, NAME_CACHE_SIZE);
    return sink;
}

void sink_free(struct sink *sink)
{
    if (!sink)
        return;
    frame_cache_free(&sink->line_cache);
    frame_cache_free(&sink->name_cache);
    free(sink->stack.items);
    buffer_free(&sink->text);
    buffer_free(&sink->tidied);
    buffer_free(&sink->cleaned);
    free(sink);
}

void sink_begin_input(struct sink *sink, struct input *input)
{
    sink->input = input;
    frame_cache_clear(&sink->line_cache); /* another format may read a line another way */
}

void sink_begin_block(struct sink *sink, struct slice text, struct batch *batch)
{
    lines_of_text(&sink->lines, text);
    sink->source = NULL;
    sink->batch = batch;
    sink->failed = false;
    sink->metric = (struct metric_id){0};
    sink->committed_lines = 0;
    sink->time_ns = NO_TIME;
    sink->thread = 0;
    sink->only_if_asked = sink->in_traceback = false;
    sink_truncate(sink, 0);
}

void sink_begin_source(struct sink *sink, struct source *source, struct batch *batch)
{
    sink_begin_block(sink, SLICE(""), batch);
    lines_of_source(&sink->lines, source);
    sink->source = source;
}

static void stop(struct sink *sink)
{
    sink->failed = true;
    lines_stop(&sink->lines);
}

static uint64_t line_in_batch(const struct sink *sink)
{
    return sink->lines.number - sink->committed_lines;
}

bool sink_end(struct sink *sink)
{
    /* The current line may yet be spoken of, so it stays with the next batch. */
    sink->batch->line_count = line_in_batch(sink) - (sink->source && line_in_batch(sink));
    sink->committed_lines += sink->batch->line_count;
    sink->unchanged = 0;
    if (sink->source && !input_commit(sink->input, sink->batch))
        stop(sink);
    return !sink->failed;
}

name_id sink_intern(struct sink *sink, struct slice text)
{
    if (slice_find_byte(text, ';') || slice_find_byte(text, '\n')) {
        buffer_set(&sink->cleaned, text);
        buffer_replace_byte(&sink->cleaned, ';', ':');
        buffer_replace_byte(&sink->cleaned, '\n', ' ');
        text = buffer_slice(&sink->cleaned);
    }
    return collector_name(sink->input->collector, text);
}

name_id sink_name(struct sink *sink, struct slice text)
{
    if (!text.size)
        text = SLICE("");
    uint64_t hash = hash_bytes(text, sink->seed);
    const struct frames *known = frame_cache_find(&sink->name_cache, hash, text, NAME_AS_IS);
    if (known)
        return known->names[0];
    name_id name = sink_intern(sink, text);
    frame_cache_add(&sink->name_cache, hash, text, NAME_AS_IS, &name, 1, 0);
    return name;
}

name_id sink_name_printf(struct sink *sink, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    name_id name = sink_name(sink, buffer_slice(&text));
    buffer_free(&text);
    return name;
}

void sink_reverse(struct sink *sink, size_t depth)
{
    sink->unchanged = MIN(sink->unchanged, depth);
    for (size_t low = depth, high = sink->stack.count; low + 1 < high; low++, high--) {
        name_id name = sink->stack.items[low];
        sink->stack.items[low] = sink->stack.items[high - 1];
        sink->stack.items[high - 1] = name;
    }
}

void sink_fail_too_deep(struct sink *sink)
{
    sink_fail(sink, "a stack is deeper than the limit of %d frames", MAX_DEPTH);
}

void sink_emit_to(struct sink *sink, enum column column, struct decimal weight)
{
    if (sink->stack.count > MAX_DEPTH)
        sink_fail_too_deep(sink);
    if (sink->failed)
        return;
    size_t depth = sink->stack.count;
    if (!depth)
        sink_push_text(sink, SLICE(NO_STACK));

    struct batch *batch = sink->batch;
    size_t added = sink->stack.count - sink->unchanged;
    VEC_RESERVE(batch->frames, batch->frames.count + added);
    memcpy(batch->frames.items + batch->frames.count, sink->stack.items + sink->unchanged, added * sizeof(name_id));
    batch->frames.count += added;
    VEC_NEXT(batch->records) = (struct record){
        .digits = weight.digits,
        .decimals = (uint8_t)weight.decimals,
        .column = (uint8_t)column,
        .kept = (uint32_t)sink->unchanged,
        .added = (uint32_t)added,
        .metric = sink->metric,
        .tag = sink->tag,
        .time_ns = sink->time_ns,
        .thread = sink->thread,
        .only_if_asked = sink->only_if_asked,
        .line = (uint32_t)line_in_batch(sink),
    };
    sink->stack.count = sink->unchanged = depth;
    /* A batch starts with a whole stack. Batches grow with the depth, so that this stays a fixed share of the work. */
    if (sink->source &&
        (batch->records.count >= BATCH_RECORDS + depth || batch->frames.count >= BATCH_FRAMES + 2 * depth))
        sink_end(sink);
}

void sink_emit_reversed(struct sink *sink, weight_t weight)
{
    sink_reverse(sink, 0);
    sink_emit(sink, weight);
    sink_truncate(sink, 0);
}

struct metric_id sink_metric(struct sink *sink, struct slice name, struct slice unit)
{
    return (struct metric_id){sink_name(sink, name), unit.size ? sink_name(sink, unit) : NO_NAME};
}

size_t sink_choose_metric(struct sink *sink, const struct metric_id *metrics, size_t count, size_t usual)
{
    size_t chosen = collector_choose_metric(sink->input->collector, metrics, count, usual);
    if (chosen < count)
        sink->metric = metrics[chosen];
    else
        sink->input->left_out = true;
    return chosen;
}

bool sink_fail(struct sink *sink, const char *format, ...)
{
    if (sink->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&sink->batch->error, format, arguments);
    va_end(arguments);
    sink->batch->findings.error_line = line_in_batch(sink);
    stop(sink);
    return false;
}

void sink_note(struct sink *sink, const char *format, ...)
{
    if (sink->batch->notes.size > 16 << 10)
        return;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&sink->batch->notes, format, arguments);
    va_end(arguments);
    buffer_add_byte(&sink->batch->notes, '\0');
}

void sink_caveat(struct sink *sink, const char *sentence)
{
    sink_note(sink, "%s", sentence);
    sink->input->caveat = sink_name(sink, slice_of(sentence));
}

void sink_skip_banner(struct sink *sink, size_t size)
{
    uint64_t lines_before = sink->lines.number;
    lines_of_text(&sink->lines, slice_first(source_peek(sink->source, size), size));
    sink->lines.number = lines_before;
    for (struct slice line; sink_line(sink, &line);)
        if (line.size)
            sink_unreadable(sink);
    source_skip(sink->source, size);
}

struct slice sink_whole_source(struct sink *sink)
{
    struct slice all = source_peek(sink->source, sink->source->file_size > MAX_HELD_SIZE ? 0 : MAX_HELD_SIZE + 1);
    if (sink->source->ended && all.size <= MAX_HELD_SIZE)
        return all;
    sink_fail(sink, "this format must be held in memory, and is past the limit of %d MiB", MAX_HELD_SIZE >> 20);
    return SLICE("");
}
