/* The part of sink.h that interns names, frames and threads. Only what is new takes a lock. */
#include "collapse/pipeline/sink_route.h"

static struct collector *collector_of(const struct sink *sink)
{
    return sink->route->input->collector;
}

static name_id add_name(struct sink *sink, struct slice text)
{
    if (slice_find_byte(text, ';') || slice_find_byte(text, '\n')) {
        struct buffer *cleaned = &sink->route->cleaned;
        buffer_set(cleaned, text);
        buffer_replace_byte(cleaned, ';', ':');
        buffer_replace_byte(cleaned, '\n', ' ');
        text = buffer_slice(cleaned);
    }
    return collector_name(collector_of(sink), text);
}

name_id sink_name(struct sink *sink, struct slice text)
{
    name_id name = names_find(collector_of(sink)->profile->names, text);
    return name ? name : add_name(sink, text);
}

void sink_push_texts(struct sink *sink, const struct slice *texts, size_t count)
{
    VEC_RESERVE(sink->stack, sink->stack.count + count);
    name_id *names = sink->stack.items + sink->stack.count;
    names_find_together(collector_of(sink)->profile->names, texts, count, names);
    for (size_t i = 0; i < count; i++)
        if (!names[i])
            names[i] = add_name(sink, texts[i]);
    sink->stack.count += count;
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

struct slice sink_text(struct sink *sink, name_id name)
{
    return collector_text(collector_of(sink), name);
}

static name_id name_if_any(struct sink *sink, struct slice text)
{
    return text.size ? sink_name(sink, text) : NO_NAME;
}

frame_id sink_describe(struct sink *sink, frame_id frame, const struct frame_details *details)
{
    if (!sink_wants_details(sink))
        return frame;
    struct frame more = {frame,
                         name_if_any(sink, details->function),
                         name_if_any(sink, details->module),
                         name_if_any(sink, details->file),
                         details->line,
                         details->kind};
    struct slice key = {(const char *)&more, sizeof more};
    uint64_t hash = hash_bytes(key, sink->seed + NAME_DESCRIBED);
    const struct cached_frames *known = frame_cache_find(&sink->name_cache, hash, key, NAME_DESCRIBED);
    if (known)
        return known->frames[0];
    frame = collector_describe(collector_of(sink), frame, more);
    frame_cache_add(&sink->name_cache, hash, key, NAME_DESCRIBED, &frame, 1, 0);
    return frame;
}

void sink_describe_leaf(struct sink *sink, const struct frame_details *details)
{
    if (!sink_wants_details(sink) || !sink->stack.count)
        return;
    frame_id frame = sink_describe(sink, VEC_LAST(sink->stack), details);
    sink_truncate(sink, sink->stack.count - 1);
    sink_push(sink, frame);
}

thread_id sink_thread(struct sink *sink, struct slice name, struct slice id, struct slice process)
{
    if (!sink_wants_threads(sink) || (!name.size && !id.size && !process.size))
        return NO_THREAD;
    struct thread thread = {name_if_any(sink, name), name_if_any(sink, id), name_if_any(sink, process),
                            sink->route->input->number};
    struct slice key = {(const char *)&thread, sizeof thread};
    uint64_t hash = hash_bytes(key, sink->seed + NAME_OF_THREAD);
    const struct cached_frames *known = frame_cache_find(&sink->name_cache, hash, key, NAME_OF_THREAD);
    if (known)
        return known->frames[0];
    thread_id number = collector_thread(collector_of(sink), thread);
    frame_cache_add(&sink->name_cache, hash, key, NAME_OF_THREAD, &number, 1, 0);
    return number;
}

struct metric_id sink_metric(struct sink *sink, struct slice name, struct slice unit)
{
    return (struct metric_id){sink_name(sink, name), name_if_any(sink, unit)};
}
