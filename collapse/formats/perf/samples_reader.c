#include "collapse/formats/perf/samples_reader.h"

#include "collapse/formats/perf/binaries.h"
#include "collapse/formats/perf/naming.h"
#include "collapse/formats/perf/ordering.h"
#include "collapse/formats/perf/resolver.h"
#include "collapse/shares.h"

#include <inttypes.h>
#include <stdio.h>

/* A batch ends at the first of these. The last keeps the search of replaced mappings short. */
enum { SHARE_SIZE = 64, SHARE_COUNT = 128, BATCH_BYTES = 8 << 20, BATCH_REPLACED = 512 };

struct reader {
    struct recording *recording;
    struct sink *sink;
    struct ordering *ordering;
    struct tasks tasks;
    struct metric_id *metrics; /* by event */
    uint64_t lost, lost_in_total;

    VEC(struct placed_sample) samples;
    VEC(struct chunk *) held;
    struct shares *shares;
    VEC(struct resolver *) resolvers; /* by worker */
};

static void name_task(struct sink *sink, struct task *task)
{
    char pid[12], tid[12];
    snprintf(pid, sizeof pid, "%" PRId32, (int32_t)task->pid);
    snprintf(tid, sizeof tid, "%" PRId32, (int32_t)task->tid);
    task->root = perf_name_thread(sink, task->comm, slice_of(pid), slice_of(tid));
    task->thread = sink_thread(sink, task->comm, slice_of(tid), slice_of(pid));
}

static bool place_sample(struct reader *reader, const struct perf_record *record)
{
    struct placed_sample placed;
    if (!perf_read_sample(reader->recording, record, &placed.sample))
        return false;
    struct task *task = tasks_get(&reader->tasks, placed.sample.pid, placed.sample.tid);
    origin_saw_time(&reader->tasks.binaries->origin, placed.sample.time_ns);
    placed.space = task->space;
    placed.moment = reader->tasks.moment;
    if (!task->root)
        name_task(reader->sink, task);
    placed.root = task->root;
    placed.thread = task->thread;
    placed.in_java = perf_is_java(task->comm);
    VEC_NEXT(reader->samples) = placed;
    return true;
}

static bool apply(struct reader *reader, const struct perf_record *record)
{
    struct cursor cursor = {record->body};
    if (record->type == RECORD_SAMPLE)
        return place_sample(reader, record);
    if (record->type == RECORD_LOST) {
        cursor_u64(&cursor);
        reader->lost += cursor_u64(&cursor);
    } else if (record->type == RECORD_LOST_SAMPLES) {
        /* perf adds these at the end, for the same losses. What --filter dropped is counted so too, but is no loss. */
        enum { WERE_FILTERED = 1 << 15 };
        reader->lost_in_total += record->misc & WERE_FILTERED ? 0 : cursor_u64(&cursor);
    } else if (record->type == RECORD_BUILD_ID) {
        recording_add_build_id(reader->recording, record);
    }
    return tasks_apply(&reader->tasks, record);
}

/* False if there is no more to read. */
static bool gather(struct reader *reader)
{
    size_t bytes = 0;
    while (reader->samples.count < SHARE_SIZE * SHARE_COUNT && bytes < BATCH_BYTES &&
           reader->tasks.past_count < BATCH_REPLACED) {
        struct ordered_record next;
        if (!ordering_next(reader->ordering, &next))
            return false;
        bytes += RECORD_HEADER_SIZE + next.record.body.size;
        VEC_NEXT(reader->held) = next.chunk;
        if (!apply(reader, &next.record))
            return source_fail(sink_source(reader->sink), "offset %" PRIu64 ": a record of type %" PRIu32 " is damaged",
                               next.offset, next.record.type);
    }
    return true;
}

/* In the order that they were named, so that the default is the first of them that has samples. */
static void offer_metrics(struct reader *reader)
{
    const struct recording *recording = reader->recording;
    reader->metrics = NEW_ARRAY(struct metric_id, recording->events.count);
    for (size_t i = 0; i < recording->events.count; i++) {
        const struct perf_event *event = &recording->events.items[i];
        reader->metrics[i] = perf_metric(reader->sink, event->name, !event->is_tracepoint);
        if (!event->is_dummy && reader->metrics[i].name)
            sink_offer_metrics(reader->sink, &reader->metrics[i], 1, 0, NULL);
    }
}

static void name_share(void *context, size_t share, unsigned worker, struct sink *sink)
{
    struct reader *reader = context;
    struct resolver **resolver = &reader->resolvers.items[worker];
    if (!*resolver)
        *resolver = resolver_new(&reader->tasks, sink);
    sink->samples = 1;
    for (size_t i = share * SHARE_SIZE; i < MIN((share + 1) * SHARE_SIZE, reader->samples.count); i++) {
        const struct placed_sample *placed = &reader->samples.items[i];
        const struct perf_sample *sample = &placed->sample;
        sink_truncate(sink, 0);
        sink_push_process(sink, placed->root);
        sink->tag = resolver_push(*resolver, placed);
        sink->metric = reader->metrics[sample->event];
        sink->time_ns = sample->time_ns;
        sink->thread = placed->thread;
        /* perf script prints no period for a tracepoint. */
        sink_emit(sink, sink->options->samples || reader->recording->events.items[sample->event].is_tracepoint
                            ? 1
                            : sample->period);
    }
}

static bool name_batch(struct reader *reader)
{
    size_t shares = (reader->samples.count + SHARE_SIZE - 1) / SHARE_SIZE;
    bool ok = shares_run(reader->shares, name_share, reader, shares);
    VEC_EACH(chunk, reader->held)
        ordering_release(reader->ordering, *chunk);
    reader->samples.count = reader->held.count = 0;
    tasks_forget_past(&reader->tasks);
    return ok;
}

void perf_read_samples(struct recording *recording, struct sink *sink)
{
    struct source *source = sink_source(sink);
    struct reader *reader = NEW(struct reader);
    *reader = (struct reader){recording, sink, ordering_new(recording, source)};
    unsigned workers = workers_for(sink->options, !source->file_size || source->file_size > 256 << 10);
    reader->shares = shares_new(sink, workers);
    VEC_EXTEND(reader->resolvers, workers);
    offer_metrics(reader);
    struct binaries *binaries = perf_binaries_begin(recording, sink);
    tasks_init(&reader->tasks, recording, binaries);

    for (bool has_more = true; has_more;) {
        has_more = gather(reader);
        has_more &= !source->error.size && name_batch(reader);
    }
    sink_count_lost(sink, MAX(reader->lost, reader->lost_in_total));
    if (recording->was_cut_short)
        sink_note(sink, "the recording was cut short, as by a kill; this is the part that is whole");
    perf_binaries_finish(binaries, sink);

    VEC_EACH(resolver, reader->resolvers)
        resolver_free(*resolver);
    shares_free(reader->shares);
    tasks_free(&reader->tasks);
    binaries_free(binaries);
    ordering_free(reader->ordering);
    free(reader->samples.items);
    free(reader->held.items);
    free(reader->resolvers.items);
    free(reader->metrics);
    free(reader);
}
