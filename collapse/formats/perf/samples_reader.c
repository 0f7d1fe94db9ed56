#include "collapse/formats/perf/samples_reader.h"

#include "collapse/formats/perf/binaries.h"
#include "collapse/formats/perf/naming.h"
#include "collapse/formats/perf/ordering.h"
#include "collapse/formats/perf/resolver.h"
#include "core/parallel.h"

#include <inttypes.h>
#include <stdio.h>

/* A batch ends at the first of these. The last keeps the search of replaced mappings short. */
enum { SHARE_SIZE = 64, SHARE_COUNT = 128, BATCH_BYTES = 8 << 20, BATCH_REPLACED = 512 };

struct worker {
    struct sink *sink;
    struct resolver *resolver;
};

struct reader {
    struct recording *recording;
    struct sink *sink;
    struct ordering *ordering;
    struct tasks tasks;
    struct metric_id *metrics; /* by event */
    uint64_t lost, lost_in_total;

    VEC(struct placed_sample) samples;
    VEC(struct chunk *) held;
    struct batch results[SHARE_COUNT];
    unsigned threads;
    struct worker *workers;
};

static name_id root_of(struct sink *sink, struct task *task)
{
    char pid[12], tid[12];
    if (!task->root) {
        snprintf(pid, sizeof pid, "%" PRId32, (int32_t)task->pid);
        snprintf(tid, sizeof tid, "%" PRId32, (int32_t)task->tid);
        task->root = perf_name_thread(sink, task->comm, slice_of(pid), slice_of(tid));
    }
    return task->root;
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
    placed.root = root_of(reader->sink, task);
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
            return source_fail(reader->sink->source, "offset %" PRIu64 ": a record of type %" PRIu32 " is damaged",
                               next.offset, next.record.type);
    }
    return true;
}

/* The metric is the first event named, whichever is sampled first. The choice cannot wait past the first batch, so
 * an event with no samples is passed over only if that batch is the whole recording. */
static void choose_metric(struct reader *reader, bool has_more)
{
    size_t event_count = reader->recording->events.count;
    bool *is_sampled = NEW_ARRAY(bool, event_count);
    VEC_EACH(placed, reader->samples)
        is_sampled[placed->sample.event] = true;
    for (size_t i = 0; i < event_count; i++)
        if (is_sampled[i] || (has_more && !reader->recording->events.items[i].is_dummy))
            perf_prefer_metric(reader->sink, reader->metrics[i]);
    free(is_sampled);
}

static void name_share(void *context, size_t share, unsigned worker_number)
{
    struct reader *reader = context;
    struct worker *worker = &reader->workers[worker_number];
    if (!worker->sink) {
        worker->sink = sink_new(reader->sink->options);
        worker->resolver = resolver_new(&reader->tasks, worker->sink);
        sink_begin_input(worker->sink, reader->sink->input);
    }
    struct sink *sink = worker->sink;
    sink_begin_block(sink, SLICE(""), &reader->results[share]);
    for (size_t i = share * SHARE_SIZE; i < MIN((share + 1) * SHARE_SIZE, reader->samples.count); i++) {
        const struct placed_sample *placed = &reader->samples.items[i];
        const struct perf_sample *sample = &placed->sample;
        sink_truncate(sink, 0);
        sink_push_process(sink, placed->root);
        sink->tag = resolver_push(worker->resolver, placed);
        sink->metric = reader->metrics[sample->event];
        sink->time_ns = sample->time_ns;
        sink->thread = sample->tid;
        /* perf script prints no period for a tracepoint. */
        sink_emit(sink, sink->options->samples || reader->recording->events.items[sample->event].is_tracepoint
                            ? 1
                            : sample->period);
    }
    sink_end(sink);
}

static bool name_batch(struct reader *reader)
{
    size_t shares = (reader->samples.count + SHARE_SIZE - 1) / SHARE_SIZE;
    parallel_run(name_share, reader, shares, reader->threads);
    bool ok = true;
    for (size_t i = 0; ok && i < shares; i++)
        ok = input_commit(reader->sink->input, &reader->results[i]);
    VEC_EACH(chunk, reader->held)
        ordering_release(reader->ordering, *chunk);
    reader->samples.count = reader->held.count = 0;
    tasks_forget_past(&reader->tasks);
    return ok;
}

void perf_read_samples(struct recording *recording, struct sink *sink)
{
    struct source *source = sink->source;
    struct reader *reader = NEW(struct reader);
    *reader = (struct reader){recording, sink, ordering_new(recording, source)};
    reader->threads = threads_for(sink->options, !source->file_size || source->file_size > 256 << 10);
    reader->workers = NEW_ARRAY(struct worker, reader->threads);
    reader->metrics = NEW_ARRAY(struct metric_id, recording->events.count);
    for (size_t i = 0; i < recording->events.count; i++)
        reader->metrics[i] =
            perf_metric(sink, recording->events.items[i].name, !recording->events.items[i].is_tracepoint);
    struct binaries *binaries = perf_binaries_begin(recording, sink);
    tasks_init(&reader->tasks, recording, binaries);
    sink->input->has_health = true;

    for (bool has_more = true, is_first = true; has_more; is_first = false) {
        has_more = gather(reader);
        if (is_first)
            choose_metric(reader, has_more);
        has_more &= !source->error.size && name_batch(reader);
    }
    sink->batch->findings.lost += MAX(reader->lost, reader->lost_in_total);
    if (recording->was_cut_short)
        sink_note(sink, "the recording was cut short, as by a kill; this is the part that is whole");
    perf_binaries_finish(binaries, sink);

    for (size_t i = 0; i < reader->threads; i++) {
        resolver_free(reader->workers[i].resolver);
        sink_free(reader->workers[i].sink);
    }
    for (size_t i = 0; i < SHARE_COUNT; i++)
        batch_free(&reader->results[i]);
    tasks_free(&reader->tasks);
    binaries_free(binaries);
    ordering_free(reader->ordering);
    free(reader->samples.items);
    free(reader->held.items);
    free(reader->workers);
    free(reader->metrics);
    free(reader);
}
