#include "collapse/shapes/counted_stacks.h"

bool counted_starts_record(const void *plan, struct slice previous, struct slice line)
{
    return counted_is_count(previous);
}

void counted_stacks_read(const struct counted_stacks *dialect, struct sink *sink)
{
    for (struct slice line; sink_line(sink, &line);) {
        struct decimal count;
        if (counted_is_count(line) && decimal_parse(slice_trim_left(line), &count)) {
            sink_emit_reversed(sink, count.digits);
            /* A banner sets the metric of one record; `review` can carry it on. */
            sink->metric = (struct metric_id){0};
        } else if (is_blank(slice_at(line, 0)) && dialect->is_frame(line) && !sink_is_in_trace(sink, line)) {
            sink_push_line(sink, line, dialect->read_frame);
        } else if (!line.size || (dialect->read_banner && dialect->read_banner(sink, line))) {
            sink_end_trace(sink);
            continue;
        } else {
            sink_unreadable(sink);
            continue;
        }
        if (dialect->follow)
            dialect->follow(dialect->context, sink, line);
    }
    if (sink->stack.count)
        sink_cut_off(sink);
}
