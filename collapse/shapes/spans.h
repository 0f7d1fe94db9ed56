/* One thread's enter and leave events, in any order, and the stacks that they make over time. */
#pragma once

#include "collapse/sink.h"

struct span {
    int64_t start, end;
    name_id name; /* in `marks`, NO_NAME is a leave */
    uint32_t order;
};

/* All zeros is none. Times are in nanoseconds. */
struct spans {
    VEC(struct span) whole, marks;
};

void spans_add(struct spans *spans, name_id name, int64_t start, int64_t end);
void spans_enter(struct spans *spans, name_id name, int64_t time);

/* Leaves the innermost. One that is never left lasts to the thread's last event. */
void spans_leave(struct spans *spans, int64_t time);

/* Emits each stretch of time in order, on top of the sink's stack. It weighs its microseconds. */
void spans_emit(struct spans *spans, struct sink *sink);

void spans_free(struct spans *spans);
