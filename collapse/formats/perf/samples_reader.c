#include "collapse/formats/perf/samples_reader.h"

#include "collapse/formats/perf/binaries.h"
#include "collapse/formats/perf/naming.h"
#include "collapse/formats/perf/ordering.h"
#include "collapse/formats/perf/record_marks.h"
#include "collapse/formats/perf/resolver.h"
#include "collapse/shares.h"

#include <inttypes.h>
#include <stdio.h>

/* A batch ends when it has SHARE_COUNT shares of SHARE_SIZE samples, or BATCH_BYTES of records, or when BATCH_REPLACED
 * mappings have been replaced. The last limit keeps space_find()'s search of replaced mappings short. */
enum { SHARE_SIZE = 32, SHARE_COUNT = 256, BATCH_BYTES = 8 << 20, BATCH_REPLACED = 512 };

enum { SIZE_WORTH_THREADS = 256 << 10 };

struct reader {
    struct recording *recording;
    struct sink *sink;
    struct ordering *ordering;
    struct tasks tasks;
    struct metric_id *metrics; /* by event */
    /* Lost samples, as the kernel reported them along the way, and as perf added them up at the end. */
    uint64_t lost, lost_in_total;
    struct waits *waits;
    enum activity *activities; /* by event */
    bool needs_marks;

    VEC(struct placed_sample) samples;
    size_t batch_bytes; /* of their records */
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

static void place(struct reader *reader, struct placed_sample placed)
{
    struct task *task = tasks_get(&reader->tasks, placed.sample.pid, placed.sample.tid);
    placed.space = task->space;
    placed.moment = reader->tasks.moment;
    if (!task->root)
        name_task(reader->sink, task);
    placed.root = task->root;
    placed.thread = task->thread;
    placed.in_java = perf_is_java(task->comm);
    VEC_NEXT(reader->samples) = placed;
}

static bool place_sample(struct reader *reader, const struct perf_record *record)
{
    struct placed_sample placed = {0};
    if (!perf_read_sample(reader->recording, record, &placed.sample))
        return false;
    origin_saw_time(&reader->tasks.binaries->origin, placed.sample.time_ns);
    place(reader, placed);
    return true;
}

static void place_mark(struct reader *reader, const struct perf_record *record)
{
    struct placed_sample placed = {0};
    placed.activity = perf_record_activity(reader->recording, record, &placed.sample);
    if (placed.activity == RECORDING_LASTS) /* it is of no thread */
        VEC_NEXT(reader->samples) = placed;
    else if (placed.activity)
        place(reader, placed);
    /* A fork also shows that the parent is running. The parent is the thread in the record's trailer. */
    if (placed.activity == THREAD_FORKED && perf_read_trailer(reader->recording, record, &placed.sample)) {
        placed.activity = THREAD_RUNS;
        place(reader, placed);
    }
}

/* The kernel reports a loss only when the next record fits in its buffer. So a loss at the very end shows up only in
 * perf's total, and needs a mark of its own. */
static void mark_final_loss(struct reader *reader)
{
    if (reader->needs_marks && reader->lost_in_total > reader->lost)
        VEC_NEXT(reader->samples) = (struct placed_sample){.sample.time_ns = NO_TIME, .activity = RECORDS_LOST};
}

static bool apply(struct reader *reader, const struct perf_record *record)
{
    struct cursor cursor = {record->body};
    if (record->type == RECORD_SAMPLE)
        return place_sample(reader, record);
    if (record->type == RECORD_LOST) {
        cursor_u64(&cursor); /* the event's id */
        reader->lost += cursor_u64(&cursor);
    } else if (record->type == RECORD_LOST_SAMPLES) {
        /* perf adds these at the end, and they repeat the losses of the LOST records. It also uses them for samples
         * that --filter dropped, which are no loss. */
        enum { WERE_FILTERED = 1 << 15 };
        reader->lost_in_total += record->misc & WERE_FILTERED ? 0 : cursor_u64(&cursor);
    } else if (record->type == RECORD_BUILD_ID) {
        recording_add_build_id(reader->recording, record);
    }
    if (!tasks_apply(&reader->tasks, record))
        return false;
    if (reader->needs_marks)
        place_mark(reader, record);
    return true;
}

/* Applies records until a batch is full. Returns false if there is no more to read. */
static bool gather(struct reader *reader)
{
    reader->batch_bytes = 0;
    while (reader->samples.count < SHARE_SIZE * SHARE_COUNT && reader->batch_bytes < BATCH_BYTES &&
           reader->tasks.past_count < BATCH_REPLACED) {
        struct ordered_record next;
        if (!ordering_next(reader->ordering, &next))
            return false;
        reader->batch_bytes += RECORD_HEADER_SIZE + next.record.body.size;
        VEC_NEXT(reader->held) = next.chunk;
        if (!apply(reader, &next.record))
            return source_fail(sink_source(reader->sink), "offset %" PRIu64 ": a record of type %" PRIu32 " is damaged",
                               next.offset, next.record.type);
    }
    return true;
}

/* Offers the events in the order in which the user listed them, so that the default is the first one that has
 * samples. */
static void offer_metrics(struct reader *reader)
{
    const struct recording *recording = reader->recording;
    reader->metrics = NEW_ARRAY(struct metric_id, recording->events.count);
    for (size_t i = 0; i < recording->events.count; i++) {
        const struct perf_event *event = &recording->events.items[i];
        reader->metrics[i] = perf_metric(reader->sink, event->name, !event->is_tracepoint);
        if (!event->is_dummy && reader->metrics[i].name && !waits_absorb(reader->waits, reader->activities[i]))
            sink_offer_metrics(reader->sink, &reader->metrics[i], 1, 0, NULL);
    }
}

static void prepare_marks(struct reader *reader)
{
    const struct recording *recording = reader->recording;
    bool has_switches = recording->has_switch_records, has_cpu_samples = false;
    enum activity *activities = NEW_ARRAY(enum activity, recording->events.count);
    for (size_t i = 0; i < recording->events.count; i++) {
        activities[i] = scheduler_activity_of(recording->events.items[i].name, reader->sink->options);
        has_switches |= activities[i] == TRACED_BLOCKING;
        has_cpu_samples |= activities[i] == SAMPLED_CLOCK || activities[i] == SAMPLED_RUNNING;
    }
    reader->activities = activities;
    reader->needs_marks = waits_begin(reader->waits, reader->sink, has_switches, has_cpu_samples);
}

static void mark_sample(const struct reader *reader, struct sink *sink, const struct perf_sample *sample)
{
    struct traced_switch traced = {reader->activities[sample->event]};
    if (traced.activity == TRACED_BLOCKING)
        traced = scheduler_read_raw(sample->raw);
    waits_mark(reader->waits, sink, traced.activity, sample->tid, !sink->options->no_comm);
    if (traced.next_tid)
        waits_mark(reader->waits, sink, THREAD_CHOSEN, traced.next_tid, false);
}

static void name_share(struct reader *reader, size_t share, unsigned worker, struct sink *sink)
{
    struct resolver **resolver = &reader->resolvers.items[worker];
    if (!*resolver)
        *resolver = resolver_new(&reader->tasks, sink);
    sink->samples = 1;
    for (size_t i = share * SHARE_SIZE; i < MIN((share + 1) * SHARE_SIZE, reader->samples.count); i++) {
        const struct placed_sample *placed = &reader->samples.items[i];
        const struct perf_sample *sample = &placed->sample;
        if (i + 1 < reader->samples.count)
            resolver_prefetch(&placed[1].sample);
        sink_truncate(sink, 0);
        if (placed->root)
            sink_push_process(sink, placed->root);
        sink->time_ns = perf_real_time(sample->time_ns);
        sink->thread = placed->thread;
        if (placed->activity) {
            waits_mark(reader->waits, sink, placed->activity, sample->tid, sink->stack.count);
            continue;
        }
        sink->tag = resolver_push(*resolver, placed);
        sink->metric = reader->metrics[sample->event];
        /* perf script prints no period for a tracepoint. */
        bool counts_one = sink->options->samples || reader->recording->events.items[sample->event].is_tracepoint;
        waits_emit_sample(reader->waits, sink, reader->activities[sample->event],
                          decimal_whole(counts_one ? 1 : sample->period));
        if (reader->needs_marks)
            mark_sample(reader, sink, sample);
    }
}

/* Task 0 reads the next batch from the file while the other tasks name this one, so that no thread is idle during
 * reading. A pipe is not read ahead, since waiting for more would delay the samples that have already arrived. */
static void run_task(void *context, size_t task, unsigned worker, struct sink *sink)
{
    struct reader *reader = context;
    if (task)
        name_share(reader, task - 1, worker, sink);
    else if (sink_source(reader->sink)->file_size)
        ordering_read_ahead(reader->ordering, reader->batch_bytes);
}

static bool name_batch(struct reader *reader)
{
    size_t shares = (reader->samples.count + SHARE_SIZE - 1) / SHARE_SIZE;
    bool ok = shares_run(reader->shares, run_task, reader, 1 + shares);
    VEC_EACH(chunk, reader->held)
        ordering_release(reader->ordering, *chunk);
    reader->samples.count = reader->held.count = 0;
    tasks_forget_past(&reader->tasks);
    return ok;
}

void perf_read_samples(struct recording *recording, struct waits *waits, struct sink *sink)
{
    struct source *source = sink_source(sink);
    struct reader *reader = NEW(struct reader);
    *reader = (struct reader){recording, sink, ordering_new(recording, source), .waits = waits};
    unsigned workers = workers_for(sink->options, !source->file_size || source->file_size > SIZE_WORTH_THREADS);
    reader->shares = shares_new(sink, workers);
    VEC_EXTEND(reader->resolvers, workers);
    prepare_marks(reader);
    offer_metrics(reader);
    struct binaries *binaries = perf_binaries_begin(recording, sink);
    tasks_init(&reader->tasks, recording, binaries);

    for (bool has_more = true; has_more;) {
        has_more = gather(reader);
        if (!has_more)
            mark_final_loss(reader);
        has_more &= !source->error.size && name_batch(reader);
    }
    waits_finish(waits, sink);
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
    free(reader->activities);
    free(reader);
}
