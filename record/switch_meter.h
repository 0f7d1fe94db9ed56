/* Counts the switch records in perf's pipe form as it arrives, to tell when they come too fast. */
#pragma once

#include "core/buffer.h"

#include <sys/types.h>

enum { PIPE_FORM_HEADER_SIZE = 16 };

/* All zeros to start. */
struct switch_meter {
    char start[12]; /* the current record's first bytes: its header, and the size of any payload */
    size_t start_size;
    uint64_t to_skip;
    unsigned switches;
    double since_ms;

    unsigned events;
    bool is_in_switch_event;
    /* The body of the ATTR record that describes WHOLE_SWITCH_EVENT. The meter's owner frees it. */
    struct buffer switch_event;
};

/* Takes the next bytes of the recording, which may start and end in the middle of a record. Returns true if they show
 * that switches come too fast, or that records are already being lost. */
bool switch_meter_add(struct switch_meter *meter, struct slice bytes, double now_ms);

/* Turns off WHOLE_SWITCH_EVENT directly, by borrowing perf's descriptors for it. Sending perf an order is not enough,
 * because a perf that cannot keep up never pauses to read one. Does nothing if the system does not allow it. */
void switch_meter_turn_off(const struct switch_meter *meter, pid_t perf);
