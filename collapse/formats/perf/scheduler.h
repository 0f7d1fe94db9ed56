/* What perf's events and the kernel's frames say about scheduling. */
#pragma once

#include "collapse/reader.h"
#include "core/wall_recording.h"

/* What a sample or another record tells waits.h about a thread. */
enum activity {
    NOTHING_KNOWN,

    /* Each of these marks the sample that was just emitted. */
    SAMPLED_CLOCK,   /* its weight is the processor time since the last such sample, kernel included */
    SAMPLED_RUNNING, /* it shows where processor time went, but not how much */
    SAMPLED_OTHER,
    SAMPLED_SWITCH,       /* its stack is the one that is about to wait */
    SAMPLED_WHOLE_SWITCH, /* the same, from WHOLE_SWITCH_EVENT, which is no metric of its own */
    SAMPLED_SHORT_SWITCH, /* likewise, from SHORT_SWITCH_EVENT */
    SAMPLED_WAIT,         /* from perf's --off-cpu: its weight is one wait, or the sum of many */
    TRACED_BLOCKING,      /* a switch's stack from sched_switch, which may be the only sign of the wait */
    TRACED_PREEMPTION,

    /* For these, the stack is the thread's root frame alone. */
    THREAD_EXISTED, /* when the recording began */
    THREAD_RUNS,    /* it did something that only a running thread can */
    THREAD_BLOCKED,
    THREAD_PREEMPTED,
    THREAD_RESUMED,
    THREAD_CHOSEN, /* another thread's sched_switch names it as the next to run; the stack is that other's */
    THREAD_FORKED, /* as a new thread; the stack is its parent's */
    THREAD_ENDED,

    /* These are about no thread. */
    RECORDS_LOST,
    RECORDING_LASTS, /* the recording was running at this time, though nothing happened */
};

/* Returns the activity of an event's samples. For sched_switch it returns TRACED_BLOCKING, and the two functions below
 * then give the real activity of each sample. */
enum activity scheduler_activity_of(struct slice event, const struct read_options *options);

struct traced_switch {
    enum activity activity;
    uint32_t next_tid; /* 0 if it is not known, or is the idle task */
};

/* These read a sched_switch's fields: the first as perf script prints them, the second as the kernel writes them. */
struct traced_switch scheduler_read_text(struct slice fields);
struct traced_switch scheduler_read_raw(struct slice raw);

/* Returns what a line of perf script says about its thread. `record` is the line from `PERF_RECORD_` on. */
enum activity scheduler_read_record(struct slice record);

/* Returns the time, or NO_TIME if it is not a real one. perf's --off-cpu stamps its sums of waits with a time in the
 * far future. */
static inline uint64_t perf_real_time(uint64_t time_ns)
{
    return time_ns >= (uint64_t)UINT32_MAX << 32 ? NO_TIME : time_ns;
}

/* Whether a kernel function is part of the scheduler. Every switch passes through these, so they are cut from a wait's
 * stack. */
bool scheduler_owns(struct slice function);
