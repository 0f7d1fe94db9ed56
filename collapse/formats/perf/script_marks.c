#include "collapse/formats/perf/script_marks.h"

bool script_shows_switches(const struct head *head)
{
    return slice_holds(head->text, "PERF_RECORD_SWITCH") || slice_holds(head->text, " sched:sched_switch: ");
}

bool script_shows_cpu_samples(const struct head *head)
{
    struct perf_header header;
    for (struct slice text = head->text; text.size;) {
        struct slice line = slice_take_line(&text);
        if (line.size && perf_read_evident_header(line, &header))
            return !slice_starts(header.event, "offcpu-time"); /* perf prints those last, or among the others */
    }
    return false;
}

/* 0 if the text is no id. */
static uint32_t id_of(struct slice digits)
{
    uint64_t id;
    return slice_to_u64(digits, &id) && id <= UINT32_MAX ? (uint32_t)id : 0;
}

static uint32_t tid_of(const struct script_plan *plan, const struct perf_header *header)
{
    return id_of(perf_read_thread(header->thread, plan->has_ids).tid);
}

void script_mark_sample(const struct script_plan *plan, struct sink *sink, const struct perf_header *header,
                        enum activity activity, bool has_root)
{
    struct traced_switch traced = {activity};
    if (traced.activity == TRACED_BLOCKING)
        traced = scheduler_read_text(header->rest);
    if (traced.activity == SAMPLED_CLOCK && !header->period.size)
        traced.activity = SAMPLED_RUNNING;
    waits_mark(plan->waits, sink, traced.activity, tid_of(plan, header), has_root);
    if (traced.next_tid)
        waits_mark(plan->waits, sink, THREAD_CHOSEN, traced.next_tid, has_root);
}

/* perf lists the threads that were there before it as `PERF_RECORD_COMM: NAME:PID/TID`, at time 0. */
static void mark_existing(const struct script_plan *plan, struct sink *sink, struct slice record)
{
    struct slice comm, ids;
    if (!slice_take(&record, "PERF_RECORD_COMM: ") || !slice_cut_last(record, ":", &comm, &ids))
        return;
    struct slice pid = slice_take_until(&ids, '/');
    sink_truncate(sink, 0);
    sink_push_process(sink, perf_name_thread(sink, comm, pid, ids));
    sink->thread = sink_thread(sink, comm, ids, pid);
    sink->time_ns = NO_TIME;
    waits_mark(plan->waits, sink, THREAD_EXISTED, id_of(ids), sink->stack.count);
}

void script_mark_record(const struct script_plan *plan, struct sink *sink, const struct perf_header *header)
{
    struct slice record = slice_trim_left(header->rest), child;
    if (!sink->time_ns) {
        mark_existing(plan, sink, record);
        return;
    }
    waits_mark(plan->waits, sink, scheduler_read_record(record), tid_of(plan, header), sink->stack.count);
    if (slice_take(&record, "PERF_RECORD_FORK(") && slice_cut(record, ":", NULL, &child))
        waits_mark(plan->waits, sink, THREAD_FORKED, id_of(slice_take_until(&child, ')')), false);
}
