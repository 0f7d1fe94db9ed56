#include "collapse/formats/perf/waits.h"

#include "collapse/formats/perf/health.h"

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
    bool has_stack;        /* `stack` is that of the current switch; if false, a wait gets only `root` */
    uint64_t since_ns;     /* when it entered this state; NO_TIME stands for the start of the recording */
    uint64_t unsampled_ns; /* how long the thread has run since its last sample */
    uint64_t stack_tag;    /* what is wrong with `stack`; see chain_check.h */
    thread_id thread;
    frame_list root, stack;
};

struct waits {
    struct metric_id off_cpu, wall;
    name_id blocked, preempted;

    uint64_t start_ns, end_ns; /* the start is NO_TIME until a time is seen */
    frame_list stack;          /* of the entry under review */
    struct emitted sample;     /* the last entry that was a sample and not a mark */
    name_id cpu_metric;        /* the event that stands for running, if several could */
    bool has_clock;            /* that event is a SAMPLED_CLOCK */
    bool is_needed, has_switch, has_dropped_wait;
    bool has_switch_out, has_switch_stack, has_sampled_wait;
    /* Drop the waits from perf's --off-cpu. They have no times, and one sample without a time would remove the
     * timeline. */
    bool omits_sampled_waits;
    struct map places; /* from a thread's id to its index in `threads`, plus 1 */
    VEC(struct followed_thread) threads;
    struct map scheduler_frames; /* from a frame to its frame_owner */
};

struct waits *waits_new(void)
{
    return NEW(struct waits);
}

static bool asks_for_waits(const struct read_options *options)
{
    return read_options_ask_for(options, SLICE("off-cpu")) || read_options_ask_for(options, SLICE("wall"));
}

bool waits_begin(struct waits *waits, struct sink *sink, bool has_switches, bool has_cpu_samples)
{
    const struct read_options *options = sink->options;
    bool omits_sampled_waits = has_cpu_samples && sink_wants_times(sink) &&
                               !read_options_ask_for(options, SLICE("off-cpu")) &&
                               !read_options_ask_for(options, SLICE("offcpu-time"));
    waits->omits_sampled_waits = omits_sampled_waits;
    if (!has_switches && !asks_for_waits(options))
        return false;
    *waits = (struct waits){sink_metric(sink, SLICE("off-cpu"), SLICE("nanoseconds")),
                            sink_metric(sink, SLICE("wall"), SLICE("nanoseconds")),
                            sink_name(sink, SLICE(BLOCKED_FRAME)),
                            sink_name(sink, SLICE(PREEMPTED_FRAME)),
                            NO_TIME,
                            .is_needed = true,
                            .has_switch = has_switches,
                            .omits_sampled_waits = omits_sampled_waits};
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

/* A mark's tag holds the thread's id in its high half, and these flags and the activity in its low half. */
enum { IS_MARK = 1 << 30, HAS_ROOT = 1 << 29, ACTIVITY_MASK = 0xff };

/* Emits the stack with no weight, so that waits_review() sees it but it adds nothing to the profile. */
static void emit_for_review(const struct waits *waits, struct sink *sink)
{
    struct metric_id metric = sink->metric;
    sink->metric = waits->off_cpu;
    sink->only_if_asked = true;
    sink_emit(sink, 0);
    sink->metric = metric;
    sink->only_if_asked = false;
}

bool waits_absorb(const struct waits *waits, enum activity activity)
{
    return waits->is_needed && (activity == SAMPLED_WHOLE_SWITCH || activity == SAMPLED_SHORT_SWITCH);
}

void waits_emit_sample(const struct waits *waits, struct sink *sink, enum activity activity, struct decimal weight)
{
    if (waits_absorb(waits, activity))
        emit_for_review(waits, sink);
    else
        sink_emit_to(sink, AFTER, activity == SAMPLED_WAIT && waits->omits_sampled_waits ? decimal_whole(0) : weight);
}

void waits_mark(const struct waits *waits, struct sink *sink, enum activity activity, uint32_t tid, bool has_root)
{
    if (activity == NOTHING_KNOWN)
        return;
    sink->tag = (uint64_t)tid << 32 | IS_MARK | (has_root ? HAS_ROOT : 0) | activity;
    emit_for_review(waits, sink);
}

static void copy_frames(frame_list *list, const frame_id *frames, size_t count)
{
    VEC_RESERVE(*list, count + 1);
    memcpy(list->items, frames, count * sizeof *frames);
    list->count = count;
}

static bool is_scheduler_frame(struct waits *waits, struct sink *sink, frame_id frame)
{
    enum frame_owner { NOT_YET_KNOWN, OTHER_CODE, SCHEDULER };
    if (map_get(&waits->scheduler_frames, frame) == NOT_YET_KNOWN)
        map_put(&waits->scheduler_frames, frame, scheduler_owns(sink_text(sink, frame)) ? SCHEDULER : OTHER_CODE);
    return map_get(&waits->scheduler_frames, frame) == SCHEDULER;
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

static void emit_derived(struct sink *derived, struct metric_id metric, weight_t length_ns, uint64_t tag)
{
    derived->metric = metric;
    sink_emit(derived, length_ns);
    health_add(derived, metric.name, tag, (double)length_ns);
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
    uint64_t tag = thread->has_stack ? thread->stack_tag : TAG_OF_NO_STACK;
    emit_derived(derived, waits->off_cpu, end_ns - start_ns, tag);
    emit_derived(derived, waits->wall, end_ns - start_ns, tag);
}

/* Counts a wait that perf's --off-cpu measured as `off-cpu`, unless switch records report the same waits. */
static void emit_sampled_wait(struct waits *waits, struct sink *sink)
{
    if (waits->has_switch || !read_options_ask_for(sink->options, SLICE("off-cpu")))
        return;
    struct sink *derived = begin_stack(sink, &waits->stack, waits->sample.thread, waits->sample.time_ns);
    emit_derived(derived, waits->off_cpu, waits->sample.digits, chain_check_tag_of_wait(waits->sample.tag, false));
    waits->has_sampled_wait = true;
}

/* Handles any sign that a thread is running. If it was waiting, the wait is counted only if this is its switch back in,
 * or if no such record is expected. Otherwise records are missing, and it may have run for any part of the time. */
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

/* If the samples are not of a clock, each stands for the running time since the one before. The time after a thread's
 * last sample then has no stack, so it is counted under the thread alone. */
static void end_thread(struct waits *waits, struct sink *sink, struct followed_thread *thread, uint64_t time_ns)
{
    if (thread->unsampled_ns && !waits->has_clock) {
        struct sink *derived = begin_stack(sink, &thread->root, thread->thread, time_ns);
        emit_derived(derived, waits->wall, thread->unsampled_ns, TAG_OF_NO_STACK);
    }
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
    struct sink *derived = begin_stack(sink, &waits->stack, thread->thread, thread->since_ns);
    emit_derived(derived, waits->wall, is_clock ? waits->sample.digits : thread->unsampled_ns, waits->sample.tag);
    thread->unsampled_ns = 0;
}

static void keep_stack(struct waits *waits, struct sink *sink, struct followed_thread *thread, bool is_short)
{
    size_t depth = waits->stack.count;
    while (depth > thread->root.count && is_scheduler_frame(waits, sink, waits->stack.items[depth - 1]))
        depth--;
    copy_frames(&thread->stack, waits->stack.items, depth);
    thread->has_stack = waits->has_switch_stack = true;
    thread->stack_tag = chain_check_tag_of_wait(waits->sample.tag, is_short);
}

static void begin_wait(struct waits *waits, struct followed_thread *thread, enum state state, bool is_preempted)
{
    thread->state = thread->state == ENDED ? ENDED : state;
    thread->is_preempted = is_preempted;
    waits->has_switch = waits->has_switch_out = true;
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
    if (is_switch_out && thread->state == WAITING_UNTIL_SEEN) /* sched_switch has just reported this same switch */
        thread->state = RUNNING;
    see_running(waits, sink, thread, time_ns, activity == THREAD_RESUMED);
    if (activity == SAMPLED_SHORT_SWITCH && !thread->has_stack) /* never replace a whole stack with a short one */
        keep_stack(waits, sink, thread, true);
    if (!is_switch_out && activity != SAMPLED_SHORT_SWITCH)
        thread->has_stack = false;
    if (activity == SAMPLED_CLOCK || activity == SAMPLED_RUNNING)
        count_running(waits, sink, thread, activity == SAMPLED_CLOCK);
    if (activity == SAMPLED_SWITCH || activity == SAMPLED_WHOLE_SWITCH || activity == TRACED_BLOCKING ||
        activity == TRACED_PREEMPTION)
        keep_stack(waits, sink, thread, false);
    if (activity == TRACED_BLOCKING || activity == TRACED_PREEMPTION)
        begin_wait(waits, thread, WAITING_UNTIL_SEEN, activity == TRACED_PREEMPTION);
    if (is_switch_out)
        begin_wait(waits, thread, WAITING, activity == THREAD_PREEMPTED);
    if (activity == THREAD_ENDED)
        end_thread(waits, sink, thread, time_ns);
}

/* Forgets what is known of every thread after records were lost, since any of them may have switched in the gap. */
static void doubt_all_threads(struct waits *waits, uint64_t time_ns)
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
    if (activity == SAMPLED_WAIT) { /* its time is not one at which the thread ran */
        emit_sampled_wait(waits, sink);
        return;
    }
    if (mark->time_ns != NO_TIME) {
        waits->start_ns = MIN(waits->start_ns, mark->time_ns);
        waits->end_ns = MAX(waits->end_ns, mark->time_ns);
    }
    if (activity == RECORDS_LOST) {
        doubt_all_threads(waits, mark->time_ns);
        return;
    }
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
    const struct read_options *options = sink->options;
    if (!waits->is_needed || waits->has_sampled_wait)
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
    bool shows_waits = options->metric ? asks_for_waits(options) : options->prefers_wall;
    if (shows_waits && waits->has_switch_out && !waits->has_switch_stack)
        sink_note(sink,
                  "the waits have times but no stacks. For stacks, record %sas root, or after `sudo sysctl "
                  "kernel.perf_event_paranoid=1`",
                  options->is_live ? "" : "with --wall ");
    if (waits->has_dropped_wait && (shows_waits || (options->needs.all_metrics && !options->metric)))
        sink_note(sink, "records are missing, so the waits that they leave in doubt were left out");
}
