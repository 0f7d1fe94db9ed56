/* Where the samples of a timed profile lie on a time axis. share/viewer/model/chart_times.js follows the same rules. */
#pragma once

#include "profile/profile.h"

/* A time during which a thread had one stack. */
struct stretch {
    double from_ns, to_ns;
    node_id node;
};

struct lane {
    thread_id thread; /* if the thread changed its name, the id that has the last name */
    double weight, running_weight, end_ns;
    VEC(struct stretch) stretches; /* in time order, and never overlapping */
};

struct lanes {
    VEC(struct lane) all; /* those that ran most come first, and then those that waited most */
    double from_ns, to_ns;
};

/* Makes a lane for each thread that has weight in the shown metric. Free the result with lanes_free(). */
struct lanes lanes_of(const struct profile *profile);
void lanes_free(struct lanes *lanes);
