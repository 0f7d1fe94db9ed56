#include "collapse/formats/perf/waits.h"

typedef VEC(frame_id) frame_list;

enum state {
    UNKNOWN,
    ENDED, /* it may still be sampled and switched out as it exits */
    RUNNING,
    WAITING,
    WAITING_UNTIL_SEEN, /* with no switch records, the thread's next sample ends the wait */
    MAYBE_WAITING,      /* records were lost, so only a switch back in proves the wait */
};

static bool is_waiting(enum state state)
{
    return state >= WAITING;
}

struct followed_thread {
    enum state state;
    bool is_preempted;
    bool has_stack;    /* of the switch that is under way; otherwise `stack` is the thread's root */
    uint64_t since_ns; /* NO_TIME is the start of the recording */
    uint64_t unsampled_ns;
    thread_id thread;
    frame_list root, stack;
};

struct waits {
    struct metric_id off_cpu, wall;
    name_id blocked, preempted;

    uint64_t start_ns, end_ns; /* the start is NO_TIME until a time is seen */
    frame_list stack;          /* of the entry under review */
    struct emitted sample;     /* the last one */
    name_id cpu_metric;        /* the event that stands for running, if several could */
    bool has_clock;            /* and it is a SAMPLED_CLOCK */
    bool is_needed, has_switch, has_dropped_wait;
    struct map places; /* by thread id, from 1 */
    VEC(struct followed_thread) threads;
    struct map scheduler_frames; /* by frame: 1 for no, 2 for yes */
};

struct waits *waits_new(void)
{
    return NEW(struct waits);
}

bool waits_begin(struct waits *waits, struct sink *sink, bool has_switches)
{
    const struct read_options *options = sink->options;
    if (!has_switches && !read_options_ask_for(options, SLICE("off-cpu")) &&
        !read_options_ask_for(options, SLICE("wall")))
        return false;
    *waits = (struct waits){sink_metric(sink, SLICE("off-cpu"), SLICE("nanoseconds")),
                            sink_metric(sink, SLICE("wall"), SLICE("nanoseconds")),
                            sink_name(sink, SLICE(BLOCKED_FRAME)),
                            sink_name(sink, SLICE(PREEMPTED_FRAME)),
                            NO_TIME,
                            .is_needed = true,
                            .has_switch = has_switches};
    if (options->prefers_wall)
        sink_offer_metrics(sink, &waits->wall, 1, 0, NULL);
    return true;
}

void waits_free(struct waits *waits)
{
    VEC_EACH(thread, waits->threads) {
        free(thread->root.items);
        free(thread->stack.items);
    }
    free(waits->threads.items);
    free(waits->stack.items);
    map_free(&waits->places);
    map_free(&waits->scheduler_frames);
    free(waits);
}

/* A mark weighs nothing. Its tag has the thread's id above these bits and the activity. */
enum { IS_MARK = 1 << 30, HAS_ROOT = 1 << 29, ACTIVITY_MASK = 0xff };

void waits_mark(const struct waits *waits, struct sink *sink, enum activity activity, uint32_t tid, bool has_root)
{
    struct metric_id metric = sink->metric;
    if (activity == NOTHING_KNOWN)
        return;
    sink->metric = waits->off_cpu;
    sink->only_if_asked = true;
    sink->tag = (uint64_t)tid << 32 | IS_MARK | (has_root ? HAS_ROOT : 0) | activity;
    sink_emit(sink, 0);
    sink->metric = metric;
    sink->only_if_asked = false;
}

static void copy_frames(frame_list *list, const frame_id *frames, size_t count)
{
    VEC_RESERVE(*list, count + 1);
    memcpy(list->items, frames, count * sizeof *frames);
    list->count = count;
}

static bool is_scheduler_frame(struct waits *waits, struct sink *sink, frame_id frame)
{
    if (!map_get(&waits->scheduler_frames, frame))
        map_put(&waits->scheduler_frames, frame, 1 + scheduler_owns(sink_text(sink, frame)));
    return map_get(&waits->scheduler_frames, frame) == 2;
}

static struct sink *begin_stack(struct sink *sink, const frame_list *frames, thread_id thread, uint64_t time_ns)
{
    struct sink *derived = sink_for_derived(sink);
    sink_truncate(derived, 0);
    VEC_EACH(frame, *frames)
        sink_push(derived, *frame);
    derived->thread = thread;
    derived->time_ns = time_ns;
    derived->only_if_asked = true;
    derived->is_span = false;
    derived->samples = 0;
    return derived;
}

static void emit_wait(struct waits *waits, struct sink *sink, const struct followed_thread *thread, uint64_t end_ns)
{
    uint64_t start_ns = thread->since_ns == NO_TIME ? waits->start_ns : thread->since_ns;
    if (end_ns <= start_ns)
        return;
    struct sink *derived =
        begin_stack(sink, thread->has_stack ? &thread->stack : &thread->root, thread->thread, start_ns);
    sink_push(derived, thread->is_preempted ? waits->preempted : waits->blocked);
    derived->is_span = true;
    derived->metric = waits->off_cpu;
    sink_emit(derived, end_ns - start_ns);
    derived->metric = waits->wall;
    sink_emit(derived, end_ns - start_ns);
}

static void emit_running(struct waits *waits, struct sink *sink, const frame_list *frames,
                         const struct followed_thread *thread, uint64_t time_ns, weight_t length_ns)
{
    struct sink *derived = begin_stack(sink, frames, thread->thread, time_ns);
    derived->metric = waits->wall;
    sink_emit(derived, length_ns);
}

/* The thread is seen running. Only its switch back in shows that it waited until now: without that, records are
 * missing, and it may have run for any part of the time. */
static void see_running(struct waits *waits, struct sink *sink, struct followed_thread *thread, uint64_t time_ns,
                        bool is_switch_in)
{
    if (thread->state == RUNNING) {
        thread->unsampled_ns += time_ns - MIN(time_ns, thread->since_ns);
    } else if (is_waiting(thread->state)) {
        if (is_switch_in || thread->state == WAITING_UNTIL_SEEN)
            emit_wait(waits, sink, thread, time_ns);
        else
            waits->has_dropped_wait |= thread->since_ns != NO_TIME;
        thread->has_stack = false;
    }
    thread->state = thread->state == ENDED ? ENDED : RUNNING;
    thread->since_ns = time_ns;
}

/* Where samples do not weigh time, running time that no sample followed counts under the thread. */
static void end_thread(struct waits *waits, struct sink *sink, struct followed_thread *thread, uint64_t time_ns)
{
    if (thread->unsampled_ns && !waits->has_clock)
        emit_running(waits, sink, &thread->root, thread, time_ns, thread->unsampled_ns);
    thread->unsampled_ns = 0;
    thread->state = ENDED;
    thread->has_stack = false;
}

static void count_running(struct waits *waits, struct sink *sink, struct followed_thread *thread, bool is_clock)
{
    if (!waits->cpu_metric) {
        waits->cpu_metric = waits->sample.metric.name;
        waits->has_clock = is_clock;
    }
    if (waits->sample.metric.name != waits->cpu_metric)
        return;
    emit_running(waits, sink, &waits->stack, thread, thread->since_ns,
                 is_clock ? waits->sample.digits : thread->unsampled_ns);
    thread->unsampled_ns = 0;
}

static void keep_stack(struct waits *waits, struct sink *sink, struct followed_thread *thread)
{
    size_t depth = waits->stack.count;
    while (depth > thread->root.count && is_scheduler_frame(waits, sink, waits->stack.items[depth - 1]))
        depth--;
    copy_frames(&thread->stack, waits->stack.items, depth);
    thread->has_stack = true;
}

static void begin_wait(struct waits *waits, struct followed_thread *thread, enum state state, bool is_preempted)
{
    thread->state = thread->state == ENDED ? ENDED : state;
    thread->is_preempted = is_preempted;
    waits->has_switch = true;
}

static struct followed_thread *find_thread(struct waits *waits, uint32_t tid)
{
    if (!map_get(&waits->places, tid)) {
        VEC_NEXT(waits->threads) = (struct followed_thread){0};
        map_put(&waits->places, tid, (uint32_t)waits->threads.count);
    }
    return &waits->threads.items[map_get(&waits->places, tid) - 1];
}

static void follow(struct waits *waits, struct sink *sink, struct followed_thread *thread, enum activity activity,
                   uint64_t time_ns)
{
    bool is_switch_out = activity == THREAD_BLOCKED || activity == THREAD_PREEMPTED;
    if (is_switch_out && thread->state == WAITING_UNTIL_SEEN) /* the record of the switch that was just traced */
        thread->state = RUNNING;
    see_running(waits, sink, thread, time_ns, activity == THREAD_RESUMED);
    if (!is_switch_out)
        thread->has_stack = false;
    if (activity == SAMPLED_CLOCK || activity == SAMPLED_RUNNING)
        count_running(waits, sink, thread, activity == SAMPLED_CLOCK);
    if (activity == SAMPLED_SWITCH || activity == TRACED_BLOCKING || activity == TRACED_PREEMPTION)
        keep_stack(waits, sink, thread);
    if (activity == TRACED_BLOCKING || activity == TRACED_PREEMPTION)
        begin_wait(waits, thread, WAITING_UNTIL_SEEN, activity == TRACED_PREEMPTION);
    if (is_switch_out)
        begin_wait(waits, thread, WAITING, activity == THREAD_PREEMPTED);
    if (activity == THREAD_ENDED)
        end_thread(waits, sink, thread, time_ns);
}

/* Any thread may have switched any number of times among the lost records. */
static void doubt_all(struct waits *waits, uint64_t time_ns)
{
    VEC_EACH(thread, waits->threads) {
        if (thread->state == ENDED)
            continue;
        bool waits_now = is_waiting(thread->state);
        waits->has_dropped_wait |= waits_now;
        thread->state = waits_now && time_ns != NO_TIME ? MAYBE_WAITING : UNKNOWN;
        thread->since_ns = time_ns;
        thread->has_stack = thread->is_preempted = false;
    }
}

static void read_mark(struct waits *waits, struct sink *sink, const struct emitted *mark)
{
    enum activity activity = mark->tag & ACTIVITY_MASK;
    uint32_t tid = (uint32_t)(mark->tag >> 32);
    if (mark->time_ns != NO_TIME) {
        waits->start_ns = MIN(waits->start_ns, mark->time_ns);
        waits->end_ns = MAX(waits->end_ns, mark->time_ns);
    }
    if (activity == RECORDS_LOST)
        doubt_all(waits, mark->time_ns);
    /* 0 is the idle task, and -1 one that has exited. */
    if (!tid || tid == UINT32_MAX || (mark->time_ns == NO_TIME && activity != THREAD_EXISTED))
        return;
    struct followed_thread *thread = find_thread(waits, tid);
    if (activity == THREAD_FORKED)
        thread->state = UNKNOWN;
    if (activity == THREAD_CHOSEN && is_waiting(thread->state))
        see_running(waits, sink, thread, mark->time_ns, true);
    if (activity == THREAD_FORKED || activity == THREAD_CHOSEN)
        return;
    copy_frames(&thread->root, waits->stack.items, mark->tag & HAS_ROOT ? 1 : 0);
    thread->thread = mark->thread;
    if (activity != THREAD_EXISTED) {
        follow(waits, sink, thread, activity, mark->time_ns);
    } else if (thread->state == UNKNOWN) {
        thread->state = WAITING;
        thread->since_ns = NO_TIME;
    }
}

void waits_review(struct waits *waits, struct sink *sink, const struct emitted *stacks, size_t count)
{
    const frame_id *frames = sink_reviewed_frames(sink);
    for (const struct emitted *entry = stacks; waits->is_needed && entry < stacks + count; frames += entry++->added) {
        waits->stack.count = entry->kept + entry->added;
        VEC_RESERVE(waits->stack, waits->stack.count);
        memcpy(waits->stack.items + entry->kept, frames, entry->added * sizeof *frames);
        if (entry->tag & IS_MARK)
            read_mark(waits, sink, entry);
        else
            waits->sample = *entry;
    }
}

void waits_finish(struct waits *waits, struct sink *sink)
{
    if (!waits->is_needed)
        return;
    if (!waits->has_switch && waits->start_ns != NO_TIME) {
        sink_fail(sink, "it has no switch records to tell the waits by; record with --wall, or with perf record "
                        "--switch-events, and give perf script --show-switch-events");
        return;
    }
    VEC_EACH(thread, waits->threads) {
        if (thread->state == WAITING || thread->state == WAITING_UNTIL_SEEN)
            emit_wait(waits, sink, thread, waits->end_ns);
        end_thread(waits, sink, thread, waits->end_ns);
    }
    if (waits->has_dropped_wait &&
        (sink->options->metric || sink->options->needs.all_metrics || sink->options->prefers_wall))
        sink_note(sink, "records are missing, so the waits that they leave in doubt were left out");
}
