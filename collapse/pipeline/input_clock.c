#include "collapse/pipeline/input_clock.h"

/* How many samples are held back. A profiler's samples are out of order by far fewer places than this. */
enum { MOST_WAITING = 16 << 10 };

static bool add_to_tree(struct profile *profile, const struct sample *sample)
{
    profile->metrics.items[sample->column / SIDE_COUNT].samples[sample->column % SIDE_COUNT] += sample->count;
    return tree_add(profile->tree, sample->node, sample->column, (struct decimal){sample->digits, sample->decimals});
}

static bool keeps_log(const struct collector *collector)
{
    return collector->options->flame_chart || (collector->options->needs.timeline && !collector->lacks_log);
}

bool input_clock_add(struct input_clock *clock, struct collector *collector, const struct sample *sample)
{
    bool has_time = sample->time_ns != NO_TIME, has_window = collector->options->time.is_set;
    collector->lacks_times |= !has_time;
    collector->lacks_log |= !has_time && !sample->thread;
    if (sample->is_span)
        input_clock_see(clock, sample->time_ns + sample_length_ns(sample));
    if (!has_window && !add_to_tree(collector->profile, sample))
        return false;
    if (has_window || keeps_log(collector))
        VEC_NEXT(clock->waiting) = *sample;
    return clock->waiting.count < MOST_WAITING || input_clock_flush(clock, collector);
}

bool input_clock_flush(struct input_clock *clock, struct collector *collector)
{
    const struct time_window *window = &collector->options->time;
    struct sample_log *log = &collector->profile->log;
    clock->is_settled = clock->has_times;
    log->has_times |= clock->has_times;
    log->duration_ns = MAX(log->duration_ns, clock->end_ns - MIN(clock->start_ns, clock->end_ns));
    bool fits = true;
    VEC_EACH(sample, clock->waiting) {
        sample->time_ns = sample->time_ns == NO_TIME ? 0 : sample->time_ns - MIN(sample->time_ns, clock->start_ns);
        if (window->is_set && !sample_cut(sample, window->from_ns, window->to_ns))
            continue;
        fits = fits && (!window->is_set || add_to_tree(collector->profile, sample));
        if (keeps_log(collector))
            collector_log(collector, sample);
    }
    clock->waiting.count = 0;
    return fits;
}

void input_clock_free(struct input_clock *clock)
{
    free(clock->waiting.items);
}
