#include "profile/chart_times.h"

#include "profile/chart.h"
#include "profile/units.h"

#include <math.h>

struct entry {
    const struct sample *sample;
    uint32_t lane;
};

struct timing {
    const struct profile *profile;
    VEC(struct entry) entries; /* by lane, then by time */
    bool weighs_time;
    double period_ns, tick_ns;
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->lane != b->lane)
        return ORDER(a->lane, b->lane);
    return a->sample->time_ns != b->sample->time_ns ? ORDER(a->sample->time_ns, b->sample->time_ns)
                                                    : ORDER(a->sample, b->sample);
}

static int compare_doubles(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

static int compare_weights(const void *left, const void *right)
{
    const struct lane *a = left, *b = right;
    if (a->running_weight != b->running_weight)
        return ORDER(b->running_weight, a->running_weight);
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->thread, b->thread);
}

/* Either one span, or all the neighbouring samples of one thread that have the same time. */
struct group {
    size_t first, end;
    double count;
    double time_ns, next_ns; /* next_ns is the time of the thread's next sample, or infinity */
};

static struct group group_at(const struct timing *timing, size_t first)
{
    const struct entry *entries = timing->entries.items;
    const struct sample *head = entries[first].sample;
    struct group group = {first, first + 1, MAX(head->count, 1), (double)head->time_ns, INFINITY};
    for (; group.end < timing->entries.count && entries[group.end].lane == entries[first].lane; group.end++) {
        const struct sample *sample = entries[group.end].sample;
        if (head->is_span || sample->is_span || sample->time_ns != head->time_ns) {
            group.next_ns = (double)sample->time_ns;
            break;
        }
        group.count += MAX(sample->count, 1);
    }
    return group;
}

/* Estimates the time between two samples of a running thread. A sleep can only lengthen the time between samples, so
 * this takes the lower quartile and not the median. */
static double find_period(const struct timing *timing)
{
    VEC(double) periods = {0};
    for (struct group group = {0}; group.end < timing->entries.count;) {
        group = group_at(timing, group.end);
        if (isfinite(group.next_ns) && group.next_ns > group.time_ns)
            VEC_NEXT(periods) = (group.next_ns - group.time_ns) / group.count;
    }
    VEC_SORT(periods, compare_doubles);
    double period = periods.count ? periods.items[periods.count / 4] : MILLISECOND_NS;
    free(periods.items);
    return period;
}

static double own_length(const struct timing *timing, const struct sample *sample)
{
    if (timing->weighs_time || sample->is_span)
        return decimal_to_double((struct decimal){sample->digits, sample->decimals}) * 1e9;
    return timing->period_ns * MAX(sample->count, 1);
}

/* Adds a group's stretches to its lane. Samples normally last until the thread's next sample. If that comes later than
 * jitter and rounding can explain, the thread slept, so they last only for their own length and leave a gap. */
static void place_group(const struct timing *timing, struct group group, struct lane *lane)
{
    const struct entry *entries = timing->entries.items;
    double own = 0, at = MAX(group.time_ns, lane->end_ns);
    for (size_t i = group.first; i < group.end; i++)
        own += own_length(timing, entries[i].sample);
    double each = own / group.count, length = own;
    if (entries[group.first].sample->is_span)
        length = group.time_ns + own - at;
    else if (group.next_ns - at <= own + each / 2 + MIN(each, timing->tick_ns))
        length = group.next_ns - at;
    for (size_t i = group.first; i < group.end; i++) {
        const struct sample *sample = entries[i].sample;
        lane->thread = sample->thread;
        lane->weight += (double)sample->digits;
        if (!is_wait_frame(profile_node_name(timing->profile, sample->node)))
            lane->running_weight += (double)sample->digits;
        if (length <= 0)
            continue;
        double from = at;
        at += length * own_length(timing, sample) / own;
        VEC_NEXT(lane->stretches) = (struct stretch){from, at, sample->node};
    }
    lane->end_ns = at;
}

struct lanes lanes_of(const struct profile *profile)
{
    size_t lane_count = 0;
    uint32_t *numbers = chart_number_threads(profile, &lane_count);
    struct timing timing = {
        .profile = profile,
        .weighs_time = unit_named(profile_text(profile, profile_shown_metric(profile)->unit)).kind == UNIT_TIME,
        .tick_ns = (double)profile->log.tick_ns};
    VEC_EACH(sample, profile->log.samples)
        if (sample->column == AFTER && sample->digits)
            VEC_NEXT(timing.entries) = (struct entry){sample, numbers[sample->thread]};
    free(numbers);
    VEC_SORT(timing.entries, compare_entries);
    if (!timing.weighs_time)
        timing.period_ns = find_period(&timing);

    struct lanes lanes = {.from_ns = INFINITY};
    const struct entry *entries = timing.entries.items;
    for (struct group group = {0}; group.end < timing.entries.count;) {
        group = group_at(&timing, group.end);
        if (!lanes.all.count || entries[group.first].lane != entries[group.first - 1].lane)
            VEC_NEXT(lanes.all) = (struct lane){0};
        struct lane *lane = &VEC_LAST(lanes.all);
        place_group(&timing, group, lane);
        lanes.from_ns = MIN(lanes.from_ns, group.time_ns);
        lanes.to_ns = MAX(lanes.to_ns, lane->end_ns);
    }
    free(timing.entries.items);
    VEC_SORT(lanes.all, compare_weights);
    return lanes;
}

void lanes_free(struct lanes *lanes)
{
    VEC_EACH(lane, lanes->all)
        free(lane->stretches.items);
    free(lanes->all.items);
}
