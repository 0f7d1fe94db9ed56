/* Makes an input's times count from its earliest sample, applies --time, and passes the samples on to the tree and the
 * log. Samples can come slightly out of order, so they are held back until the earliest is known. The caller must hold
 * the collector's lock. */
#pragma once

#include "collapse/pipeline/collector.h"

/* All zeros to start. */
struct input_clock {
    bool has_times, is_settled; /* once the start is settled, an earlier sample counts as being at the start */
    uint64_t start_ns, end_ns;
    VEC(struct sample) waiting;
};

/* Widens the clock's range to include a time. This is called even for samples that are not kept, so that choosing a
 * metric or a thread does not shift the times. */
static inline void input_clock_see(struct input_clock *clock, uint64_t time_ns)
{
    if (time_ns == NO_TIME)
        return;
    if (!clock->is_settled)
        clock->start_ns = clock->has_times ? MIN(clock->start_ns, time_ns) : time_ns;
    clock->end_ns = MAX(clock->end_ns, time_ns);
    clock->has_times = true;
}

/* The first takes a sample. The second settles the start and passes on all samples that are held back. Both return
 * false if a weight overflows. */
bool input_clock_add(struct input_clock *clock, struct collector *collector, const struct sample *sample);
bool input_clock_flush(struct input_clock *clock, struct collector *collector);

void input_clock_free(struct input_clock *clock);
