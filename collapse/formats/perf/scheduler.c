#include "collapse/formats/perf/scheduler.h"

#include "core/cursor.h"

enum activity scheduler_activity_of(struct slice event, const struct read_options *options)
{
    if (slice_starts(event, "sched:sched_switch"))
        return TRACED_BLOCKING;
    if (!slice_take(&event, "cpu_core/"))
        slice_take(&event, "cpu_atom/");
    struct slice modifiers = event, name = slice_take_until(&modifiers, '/');
    if (modifiers.size)
        slice_take_until(&modifiers, '/');
    else
        slice_cut(name, ":", &name, &modifiers);
    if (slice_is(name, "context-switches") || slice_is(name, "cs"))
        return SAMPLED_SWITCH;
    if (slice_is(name, WHOLE_SWITCH_EVENT))
        return SAMPLED_WHOLE_SWITCH;
    if (slice_is(name, SHORT_SWITCH_EVENT))
        return SAMPLED_SHORT_SWITCH;
    if (slice_is(name, "offcpu-time") && !options->samples)
        return SAMPLED_WAIT;
    if (slice_is(name, "cpu-clock") || slice_is(name, "task-clock")) {
        bool is_partial = !slice_find_byte(modifiers, 'u') != !slice_find_byte(modifiers, 'k');
        return is_partial || options->samples ? SAMPLED_RUNNING : SAMPLED_CLOCK;
    }
    return slice_ends(name, "cycles") ? SAMPLED_RUNNING : SAMPLED_OTHER;
}

/* perf prints the fields in either of these forms:
 *
 *     prev_comm=shop prev_pid=4100 prev_prio=120 prev_state=S ==> next_comm=sh next_pid=7 next_prio=120
 *     shop:4100 [120] S ==> sh:7 [120]
 */
struct traced_switch scheduler_read_text(struct slice fields)
{
    struct slice previous = SLICE(""), next = SLICE("");
    slice_cut(fields, " ==> ", &previous, &next);
    struct slice state = slice_drop_word(&previous);
    slice_take(&state, "prev_state=");
    slice_drop_word(&next);
    next = slice_trim_right(next);
    uint64_t tid = 0;
    slice_to_u64(slice_drop_while(&next, is_digit), &tid);
    char letter = slice_at(state, 0);
    return (struct traced_switch){letter == 'R'              ? TRACED_PREEMPTION
                                  : is_one_of(letter, "XZx") ? THREAD_ENDED
                                                             : TRACED_BLOCKING,
                                  (uint32_t)tid};
}

/* See /sys/kernel/tracing/events/sched/sched_switch/format, on a 64-bit kernel. */
struct traced_switch scheduler_read_raw(struct slice raw)
{
    enum { STATE_OFFSET = 32, NEXT_TID_OFFSET = 56, NOT_RUNNABLE = 0xff, DEAD_OR_ZOMBIE = 0x30 };
    if (raw.size < NEXT_TID_OFFSET + 4)
        return (struct traced_switch){TRACED_BLOCKING};
    uint64_t state = cursor_u64(&(struct cursor){slice_from(raw, STATE_OFFSET)});
    return (struct traced_switch){!(state & NOT_RUNNABLE)  ? TRACED_PREEMPTION
                                  : state & DEAD_OR_ZOMBIE ? THREAD_ENDED
                                                           : TRACED_BLOCKING,
                                  cursor_u32(&(struct cursor){slice_from(raw, NEXT_TID_OFFSET)})};
}

enum activity scheduler_read_record(struct slice record)
{
    struct slice kind = slice_take_word(&record), direction = slice_take_word(&record);
    if (slice_starts(kind, "PERF_RECORD_SWITCH"))
        return slice_is(direction, "IN")                       ? THREAD_RESUMED
               : slice_is(slice_take_word(&record), "preempt") ? THREAD_PREEMPTED
                                                               : THREAD_BLOCKED;
    if (slice_starts(kind, "PERF_RECORD_EXIT"))
        return THREAD_ENDED;
    if (slice_starts(kind, "PERF_RECORD_COMM") || slice_starts(kind, "PERF_RECORD_FORK"))
        return THREAD_RUNS;
    return slice_is(kind, "PERF_RECORD_LOST") ? RECORDS_LOST : NOTHING_KNOWN;
}

bool scheduler_owns(struct slice function)
{
    static const char *const known[] = {
        "schedule",
        "schedule_preempt_disabled",
        "preempt_schedule",
        "preempt_schedule_common",
        "preempt_schedule_irq",
        "preempt_schedule_notrace",
        "preempt_schedule_thunk",
        "cond_resched",
        "context_switch",
        "prepare_task_switch",
        "finish_task_switch",
        "perf_event_task_sched_out",
        "perf_sw_event",
        "perf_sw_event_sched",
        "perf_trace_sched_switch",
        "traceiter_sched_switch",
        "trace_sched_switch",
    };
    frame_drop_mark(&function);
    while (slice_take(&function, "_"))
        continue;
    function = slice_take_until(&function, '.');
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (slice_is(function, known[i]))
            return true;
    return false;
}
