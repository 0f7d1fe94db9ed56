/* Counts an input's times from its earliest sample, applies --time, and passes the samples on to the tree and the log.
 * The earliest is not known at once, so samples wait here for a while. All calls need the collector's lock. */
#pragma once

#include "collapse/pipeline/collector.h"

/* All zeros to start. */
struct input_clock {
    bool has_times, is_settled; /* once the start is settled, an earlier sample counts as being at the start */
    uint64_t start_ns, end_ns;
    VEC(struct sample) waiting;
};

/* Every time counts, whether or not its sample is kept, so that each metric and thread has the same clock. */
static inline void input_clock_see(struct input_clock *clock, uint64_t time_ns)
{
    if (time_ns == NO_TIME)
        return;
    if (!clock->is_settled)
        clock->start_ns = clock->has_times ? MIN(clock->start_ns, time_ns) : time_ns;
    clock->end_ns = MAX(clock->end_ns, time_ns);
    clock->has_times = true;
}

/* Both are false on overflow. */
bool input_clock_add(struct input_clock *clock, struct collector *collector, const struct sample *sample);
bool input_clock_flush(struct input_clock *clock, struct collector *collector);

void input_clock_free(struct input_clock *clock);
