/* Counts the switch records in perf's pipe form as it arrives, to tell when they come too fast. */
#pragma once

#include "core/buffer.h"

#include <sys/types.h>

enum { PIPE_FORM_HEADER_SIZE = 16 };

/* All zeros to start. */
struct switch_meter {
    char start[12]; /* of the current record: its header, and the size of any payload */
    size_t start_size;
    uint64_t to_skip;
    unsigned switches;
    double since_ms;

    unsigned events;
    bool is_in_switch_event;
    struct buffer switch_event; /* the body of the ATTR record of the event with whole stacks; the owner frees it */
};

/* Takes the next bytes of the recording, cut anywhere. Gives whether they show that the limit was passed, or that
 * records are being lost already. */
bool switch_meter_add(struct switch_meter *meter, struct slice bytes, double now_ms);

/* Turns off the event with whole stacks, through the descriptors of the perf that opened it. A perf that cannot keep up
 * never pauses to read an order. Does nothing where the system does not allow it. */
void switch_meter_turn_off(const struct switch_meter *meter, pid_t perf);
