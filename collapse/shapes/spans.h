/* Collects the calls on one thread, in any order, and emits the stacks that they make over time. A call is given either
 * whole, as a span with a start and an end, or as two marks: an enter and a leave. */
#pragma once

#include "collapse/sink.h"

struct span {
    int64_t start, end;
    name_id name; /* in `marks`, a leave has NO_NAME */
    uint32_t order;
};

/* All zeros is an empty collection. Times are in nanoseconds. */
struct spans {
    VEC(struct span) whole, marks;
};

void spans_add(struct spans *spans, name_id name, int64_t start, int64_t end);
void spans_enter(struct spans *spans, name_id name, int64_t time);

/* Ends the innermost call that is open at that time. A call that is never left lasts until the thread's last event. */
void spans_leave(struct spans *spans, int64_t time);

/* Emits one stack for each stretch of time between events, in order, on top of the frames that the sink already has.
 * Its weight is its length in microseconds. */
void spans_emit(struct spans *spans, struct sink *sink);

void spans_free(struct spans *spans);
