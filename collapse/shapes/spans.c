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

/* Orders spans by their start. Of two that start together, the longer is the caller, and comes first. */
static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start)
           : a->end != b->end   ? ORDER(b->end, a->end)
                                : ORDER(a->order, b->order);
}

static bool is_sorted(const struct span *spans, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (compare_spans(&spans[i - 1], &spans[i]) > 0)
            return false;
    return true;
}

/* Sorts in linear time if each span was written when it ended, and so after its callees. Spans in any other order may
 * come out unsorted, but none is lost. */
static void move_callers_first(struct span *spans, size_t count)
{
    VEC(struct span) callers = {0};
    size_t placed = count;
    for (size_t i = count; i-- > 0;) {
        struct span span = spans[i];
        while (callers.count && compare_spans(&VEC_LAST(callers), &span) > 0)
            spans[--placed] = callers.items[--callers.count];
        VEC_NEXT(callers) = span;
    }
    while (callers.count)
        spans[--placed] = callers.items[--callers.count];
    free(callers.items);
}

/* Most programs write their events in the order of their starts or of their ends, which spares a full sort. */
static void sort_spans(struct span *spans, size_t count)
{
    if (is_sorted(spans, count))
        return;
    move_callers_first(spans, count);
    if (!is_sorted(spans, count))
        qsort(spans, count, sizeof *spans, compare_spans);
}

static void drop_empty_spans(struct spans *spans)
{
    size_t kept = 0;
    VEC_EACH(span, spans->whole)
        if (span->end > span->start)
            spans->whole.items[kept++] = *span;
    spans->whole.count = kept;
}

static void pair_marks(struct spans *spans, struct sink *sink)
{
    sort_spans(spans->marks.items, spans->marks.count);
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
};

static void pass_time(struct sweep *sweep, int64_t until)
{
    if (until <= sweep->now)
        return;
    sweep->sink->time_ns = sink_signed_time(sweep->now);
    if (sweep->ends.count)
        sink_emit_to(sweep->sink, AFTER, (struct decimal){(uint64_t)until - (uint64_t)sweep->now, 3});
    sweep->now = until;
}

/* Closes the spans that end by `time`. A span that outlasts its caller keeps the caller open, so no time is lost. */
static void close_until(struct sweep *sweep, int64_t time)
{
    while (sweep->ends.count && VEC_LAST(sweep->ends) <= time) {
        pass_time(sweep, VEC_LAST(sweep->ends));
        sweep->ends.count--;
        sink_truncate(sweep->sink, sweep->sink->stack.count - 1);
    }
}

void spans_emit(struct spans *spans, struct sink *sink)
{
    pair_marks(spans, sink);
    drop_empty_spans(spans);
    sort_spans(spans->whole.items, spans->whole.count);
    struct sweep sweep = {sink, .now = INT64_MIN};
    sink->is_span = sink_wants_times(sink);
    VEC_EACH(span, spans->whole) {
        close_until(&sweep, span->start);
        pass_time(&sweep, span->start);
        sink_push(sink, span->name);
        VEC_NEXT(sweep.ends) = span->end;
    }
    close_until(&sweep, INT64_MAX);
    sink->is_span = false;
    free(sweep.ends.items);
}

void spans_free(struct spans *spans)
{
    free(spans->whole.items);
    free(spans->marks.items);
}
