/* Java Flight Recorder's binary files, from `java -XX:StartFlightRecording` and async-profiler. A file is a series of
 * chunks, and only one is in memory at a time. Events that describe the machine or the command are never decoded. */
#include "collapse/formats/java/options.h"
#include "collapse/formats/jfr/stacks.h"

#include <inttypes.h>

/* The first of these that a recording has is its default. */
enum jfr_metric { CPU, CPU_TIME, WALL, ALLOC, LOCK, PARK, MALLOC, NATIVE, METRIC_COUNT };

static const struct {
    const char *name, *unit;
} metric_names[METRIC_COUNT] = {
    [CPU] = {"cpu", "samples"},     [CPU_TIME] = {"cpu-time", "nanoseconds"}, [WALL] = {"wall", "samples"},
    [ALLOC] = {"alloc", "bytes"},   [LOCK] = {"lock", "nanoseconds"},         [PARK] = {"park", "nanoseconds"},
    [MALLOC] = {"malloc", "bytes"}, [NATIVE] = {"native", "samples"},
};

struct event {
    weight_t weight;
    uint64_t stack, thread, ticks;
    uint32_t samples;
    enum jfr_metric metric;
};

struct reader {
    struct sink *sink;
    const struct jfr_chunk *chunk;
    struct jfr_stacks stacks;
    bool states_mean_wall;
    VEC(struct event) events;
    struct map sums[METRIC_COUNT]; /* from a stack's key to its index in `events`, plus one */
    bool has_metric[METRIC_COUNT];
};

static weight_t ticks_to_ns(const struct jfr_chunk *chunk, uint64_t ticks)
{
    return (weight_t)ticks * 1000000000 / chunk->ticks_per_second;
}

/* An event that ended in this chunk may have begun before it. */
static uint64_t time_of(const struct jfr_chunk *chunk, uint64_t ticks)
{
    uint64_t since_start = ticks - chunk->start_ticks;
    return since_start <= INT64_MAX ? chunk->start_ns + (uint64_t)ticks_to_ns(chunk, since_start)
                                    : chunk->start_ns - (uint64_t)ticks_to_ns(chunk, -since_start);
}

static weight_t unless_negative(uint64_t number)
{
    return number <= INT64_MAX ? number : 0;
}

/* Returns an event's weight and metric. The weight is 0 if the event should not count. */
static struct event weigh(const struct reader *reader, enum jfr_role role, const struct jfr_values *values)
{
    weight_t amount = unless_negative(values->of[FIELD_AMOUNT]);
    switch (role) {
    case JFR_EXECUTION_SAMPLE:
        return (struct event){1, .metric = reader->states_mean_wall && values->of[FIELD_STATE] ? WALL : CPU};
    case JFR_NATIVE_SAMPLE:
        return (struct event){1, .metric = NATIVE};
    case JFR_CPU_TIME_SAMPLE:
        return (struct event){ticks_to_ns(reader->chunk, (uint64_t)amount), .metric = CPU_TIME};
    case JFR_WALL_SAMPLE:
        return (struct event){amount, .metric = WALL};
    case JFR_ALLOCATION_SAMPLE:
        return (struct event){amount, .metric = ALLOC};
    case JFR_IN_NEW_TLAB:
    case JFR_OUTSIDE_TLAB:
        /* These measure the same bytes as the allocation samples do. */
        if (reader->chunk->has_events[JFR_ALLOCATION_SAMPLE])
            return (struct event){0};
        return (struct event){MAX(amount, unless_negative(values->of[FIELD_TLAB_SIZE])), .metric = ALLOC};
    case JFR_MALLOC:
        return (struct event){amount, .metric = MALLOC};
    default:
        return (struct event){ticks_to_ns(reader->chunk, (uint64_t)unless_negative(values->of[FIELD_DURATION])),
                              .metric = role == JFR_PARK ? PARK : LOCK};
    }
}

/* Where times and threads are not needed, the events of one stack are summed, so that it is emitted only once. */
static void add_event(struct reader *reader, const struct event *event)
{
    reader->has_metric[event->metric] = true;
    if (!sink_wants_times(reader->sink) && !sink_wants_threads(reader->sink)) {
        uint32_t number = map_get(&reader->sums[event->metric], event->stack);
        if (number) {
            reader->events.items[number - 1].weight += event->weight;
            reader->events.items[number - 1].samples += event->samples;
            return;
        }
        map_put(&reader->sums[event->metric], event->stack, (uint32_t)reader->events.count + 1);
    }
    VEC_NEXT(reader->events) = *event;
}

static bool gather_events(struct reader *reader)
{
    /* async-profiler writes CPU samples and wall-clock samples as one type of event. It gives the CPU samples the state
     * STATE_DEFAULT, whose key is 0, and the others a real thread state. */
    uint64_t state = jfr_constant_name(reader->chunk, JFR_THREAD_STATE, 0);
    reader->states_mean_wall = slice_is(jfr_string(reader->chunk, state, &reader->sink->text), "STATE_DEFAULT");
    VEC_EACH(offset, reader->chunk->events) {
        struct jfr_values values = {0};
        enum jfr_role role = jfr_read_event(reader->chunk, *offset, &values);
        if (role == JFR_OTHER)
            return false;
        struct event event = weigh(reader, role, &values);
        if (!event.weight)
            continue;
        event.stack = values.of[FIELD_STACK];
        event.thread = values.of[FIELD_THREAD];
        event.ticks = values.of[FIELD_START];
        event.samples = event.metric == WALL ? (uint32_t)MIN(event.weight, UINT32_MAX) : 1;
        add_event(reader, &event);
    }
    return true;
}

static int compare_times(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    if (a->ticks != b->ticks)
        return ORDER(a->ticks, b->ticks);
    return a->thread != b->thread ? ORDER(a->thread, b->thread) : ORDER(a->stack, b->stack);
}

static void emit_events(struct reader *reader)
{
    struct sink *sink = reader->sink;
    struct metric_id metrics[METRIC_COUNT];
    bool is_wanted[METRIC_COUNT];
    size_t count = 0, place_of[METRIC_COUNT] = {0};
    for (size_t i = 0; i < METRIC_COUNT; i++) {
        if (!reader->has_metric[i])
            continue;
        place_of[i] = count;
        metrics[count++] = sink_metric(sink, slice_of(metric_names[i].name),
                                       slice_of(sink->options->samples ? "samples" : metric_names[i].unit));
    }
    if (!count)
        return;
    sink_offer_metrics(sink, metrics, count, 0, is_wanted);
    /* Each thread of the JVM writes its own buffer of events, so the file is not in order of time. */
    if (sink_wants_times(sink) || sink_wants_threads(sink))
        VEC_SORT(reader->events, compare_times);
    if (sink_wants_times(sink))
        sink_cover_time(sink, time_of(reader->chunk, reader->events.items[0].ticks),
                        time_of(reader->chunk, VEC_LAST(reader->events).ticks));
    VEC_EACH(event, reader->events) {
        if (sink->failed || !is_wanted[place_of[event->metric]])
            continue;
        sink->metric = metrics[place_of[event->metric]];
        sink->samples = event->samples;
        sink->time_ns = time_of(reader->chunk, event->ticks);
        if (sink_wants_threads(sink))
            sink->thread = jfr_thread(&reader->stacks, event->thread);
        jfr_set_stack(&reader->stacks, event->stack);
        sink_emit(sink, sink->options->samples ? event->samples : event->weight);
    }
}

static void read_chunk(struct sink *sink, struct jfr_chunk *chunk, struct slice bytes, uint64_t offset)
{
    struct reader reader = {.sink = sink, .chunk = chunk, .stacks = {sink, chunk}};
    const char *damaged = jfr_chunk_open(chunk, bytes);
    if (!damaged && !gather_events(&reader))
        damaged = "event";
    if (damaged)
        sink_fail(sink, "the JFR chunk at byte %" PRIu64 " has a damaged %s", offset, damaged);
    else
        emit_events(&reader);
    for (size_t i = 0; i < METRIC_COUNT; i++)
        map_free(&reader.sums[i]);
    free(reader.events.items);
    jfr_stacks_free(&reader.stacks);
}

/* Reports an unfinished chunk. It cannot be used, because the names of its methods are written after its events. */
static void leave_unfinished(struct sink *sink, uint64_t offset)
{
    if (!offset || sink->options->strict)
        sink_fail(sink, "the JFR recording is cut off or still being written; `jcmd PID JFR.dump` writes a whole one");
    else
        sink_note(sink, "the JFR recording is unfinished, so what follows byte %" PRIu64 " was left out", offset);
}

static bool starts_chunk(struct slice bytes)
{
    return bytes.size && slice_equal(slice_first(bytes, 4), slice_first(SLICE("FLR\0"), bytes.size));
}

/* The major version is the two bytes after the magic number, big-endian. */
static bool is_version_2(struct slice header)
{
    return header.data[4] == 0 && header.data[5] == 2;
}

static void read_chunks(struct sink *sink, struct jfr_chunk *chunk)
{
    struct source *source = sink_source(sink);
    bool was_growing = false;
    for (uint64_t offset = 0; !sink->failed;) {
        struct slice header = source_peek(source, JFR_HEADER_SIZE);
        if (!header.size)
            return;
        uint64_t size = jfr_stated_size(header);
        /* What follows a growing chunk is the part of it that its header does not count yet. */
        bool is_unfinished = starts_chunk(header) ? header.size < JFR_HEADER_SIZE || !size : was_growing;
        if (is_unfinished) {
            leave_unfinished(sink, offset);
            return;
        }
        was_growing = starts_chunk(header) && jfr_is_growing(header);
        if (!starts_chunk(header)) {
            sink_fail(sink, "expected a JFR chunk at byte %" PRIu64, offset);
        } else if (!is_version_2(header)) {
            sink_fail(sink, "only version 2 of JFR's format can be read, which JDK 11 and later write");
        } else if (size > MAX_HELD_SIZE) {
            sink_fail(sink, "the JFR chunk at byte %" PRIu64 " is past the limit of %d MiB", offset,
                      MAX_HELD_SIZE >> 20);
        } else if (source_peek(source, size).size < size) {
            leave_unfinished(sink, offset);
            return;
        } else {
            read_chunk(sink, chunk, slice_first(source_peek(source, size), size), offset);
            source_skip(source, size);
            offset += size;
        }
    }
}

static void parse(const void *plan, struct sink *sink)
{
    struct jfr_chunk chunk = {0};
    read_chunks(sink, &chunk);
    jfr_chunk_free(&chunk);
}

static enum match probe(const struct head *head)
{
    return starts_chunk(head->bytes) ? MATCH_CERTAIN : MATCH_NO;
}

const struct format format_jfr = {
    .name = "jfr",
    .summary = "Java Flight Recorder, from the JDK or async-profiler",
    .family = &java_family,
    .probe = probe,
    .parse = parse,
};
