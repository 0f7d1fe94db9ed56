#include "collapse/shapes/spans.h"

static uint32_t next_order(const struct spans *spans)
{
    return (uint32_t)(spans->whole.count + spans->marks.count);
}

void spans_add(struct spans *spans, name_id name, int64_t start, int64_t end)
{
    struct span span = {start, end, name, next_order(spans)};
    if (end > start)
        VEC_NEXT(spans->whole) = span;
}

void spans_enter(struct spans *spans, name_id name, int64_t time)
{
    struct span mark = {time, time, name, next_order(spans)};
    VEC_NEXT(spans->marks) = mark;
}

void spans_leave(struct spans *spans, int64_t time)
{
    spans_enter(spans, NO_NAME, time);
}

/* Of two that start together, the longer holds the shorter. */
static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start)
           : a->end != b->end   ? ORDER(b->end, a->end)
                                : ORDER(a->order, b->order);
}

static void pair_marks(struct spans *spans, struct sink *sink)
{
    VEC_SORT(spans->marks, compare_spans);
    int64_t last = spans->marks.count ? VEC_LAST(spans->marks).start : INT64_MIN;
    VEC_EACH(span, spans->whole)
        last = MAX(last, span->end);
    VEC(size_t) open = {0};
    bool has_stray = false;
    VEC_EACH(mark, spans->marks) {
        if (mark->name) {
            VEC_NEXT(open) = spans->whole.count;
            VEC_NEXT(spans->whole) = (struct span){mark->start, last, mark->name, mark->order};
        } else if (open.count) {
            spans->whole.items[open.items[--open.count]].end = mark->start;
        } else {
            has_stray = true;
        }
    }
    if (has_stray)
        sink_note(sink, "some events end without having begun, and were left out");
    free(open.items);
}

struct sweep {
    struct sink *sink;
    VEC(int64_t) ends;
    int64_t now;
    unsigned decimals;
    uint64_t unit_ns;
};

static void pass_time(struct sweep *sweep, int64_t until)
{
    if (until <= sweep->now)
        return;
    sweep->sink->time_ns = sweep->unit_ns ? (uint64_t)MAX(sweep->now, 0) * sweep->unit_ns : NO_TIME;
    if (sweep->ends.count)
        sink_emit_to(sweep->sink, AFTER, (struct decimal){(uint64_t)until - (uint64_t)sweep->now, sweep->decimals});
    sweep->now = until;
}

/* One that outlasts its caller keeps that open, so no time is lost. */
static void close_until(struct sweep *sweep, int64_t time)
{
    while (sweep->ends.count && VEC_LAST(sweep->ends) <= time) {
        pass_time(sweep, VEC_LAST(sweep->ends));
        sweep->ends.count--;
        sink_truncate(sweep->sink, sweep->sink->stack.count - 1);
    }
}

void spans_emit(struct spans *spans, struct sink *sink, unsigned decimals, uint64_t unit_ns)
{
    pair_marks(spans, sink);
    VEC_SORT(spans->whole, compare_spans);
    struct sweep sweep = {sink, .now = INT64_MIN, .decimals = decimals, .unit_ns = unit_ns};
    VEC_EACH(span, spans->whole) {
        close_until(&sweep, span->start);
        pass_time(&sweep, span->start);
        sink_push(sink, span->name);
        VEC_NEXT(sweep.ends) = span->end;
    }
    close_until(&sweep, INT64_MAX);
    free(sweep.ends.items);
}

void spans_free(struct spans *spans)
{
    free(spans->whole.items);
    free(spans->marks.items);
}
