/* What perf's events and the kernel's frames say about scheduling. */
#pragma once

#include "collapse/reader.h"
#include "core/wall_recording.h"

enum activity {
    NOTHING_KNOWN,

    /* Each of these marks the sample that was just emitted. */
    SAMPLED_CLOCK,   /* it weighs the processor time since the last such sample, in the kernel too */
    SAMPLED_RUNNING, /* it shows where processor time went, but not how much */
    SAMPLED_OTHER,
    SAMPLED_SWITCH,       /* its stack is the one that is about to wait */
    SAMPLED_WHOLE_SWITCH, /* the same, from WHOLE_SWITCH_EVENT, which is no metric of its own */
    SAMPLED_SHORT_SWITCH, /* likewise, from SHORT_SWITCH_EVENT */
    SAMPLED_WAIT,         /* from perf's --off-cpu: it weighs one wait, or the sum of many */
    TRACED_BLOCKING,      /* a switch's stack from sched_switch, which may be the only sign of the wait */
    TRACED_PREEMPTION,

    /* For these, the stack is the thread's root frame alone. */
    THREAD_EXISTED, /* when the recording began */
    THREAD_RUNS,    /* it did something that only a running thread can */
    THREAD_BLOCKED,
    THREAD_PREEMPTED,
    THREAD_RESUMED,
    THREAD_CHOSEN, /* as the next to run, in another thread's sched_switch; the stack is that other thread's */
    THREAD_FORKED, /* likewise: the stack is its parent's */
    THREAD_ENDED,

    /* These are about no thread. */
    RECORDS_LOST,
    RECORDING_LASTS, /* it covers this time, though nothing happened */
};

/* For sched_switch this is TRACED_BLOCKING, and its fields may say otherwise. */
enum activity scheduler_activity_of(struct slice event, const struct read_options *options);

struct traced_switch {
    enum activity activity;
    uint32_t next_tid; /* 0 if it is not known, or is the idle task */
};

/* A sched_switch's fields, as perf script prints them and as the kernel writes them. */
struct traced_switch scheduler_read_text(struct slice fields);
struct traced_switch scheduler_read_raw(struct slice raw);

/* What a line of perf script, from its `PERF_RECORD_`, says of the thread that it is printed under. */
enum activity scheduler_read_record(struct slice record);

/* perf's --off-cpu gives the waits that it has added up a time past any real one. */
static inline uint64_t perf_real_time(uint64_t time_ns)
{
    return time_ns >= (uint64_t)UINT32_MAX << 32 ? NO_TIME : time_ns;
}

/* Whether a function is one of those that every switch passes through. */
bool scheduler_owns(struct slice function);
