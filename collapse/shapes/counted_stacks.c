#include "collapse/shapes/counted_stacks.h"

bool counted_starts_record(const void *layout, struct slice previous, struct slice line)
{
    return counted_is_count(previous);
}

void counted_stacks_read(struct sink *sink, line_reader *read_frame, bool (*is_banner)(struct slice line))
{
    for (struct slice line; sink_line(sink, &line);) {
        struct decimal count;
        if (counted_is_count(line) && decimal_parse(slice_trim_left(line), &count))
            sink_emit_reversed(sink, count.digits);
        else if (is_blank(slice_at(line, 0)))
            sink_push_line(sink, line, read_frame);
        else if (line.size && !(is_banner && is_banner(line)))
            sink_unreadable(sink);
    }
    if (sink->stack.count) /* cut off before its count */
        sink_unreadable(sink);
}
