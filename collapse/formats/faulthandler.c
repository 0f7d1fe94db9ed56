/* The dumps of Python's faulthandler. Each thread's stack counts once.
 *
 *     Thread 0x00007fb9df02c6c0 (most recent call first):
 *       File "/home/dev/app/job.py", line 8 in work
 */
#include "collapse/format.h"
#include "core/utf8.h"

static bool is_header(struct slice line)
{
    return slice_ends(line, " (most recent call first):") && !slice_starts(line, "Current thread's C stack");
}

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_header);
}

static bool starts_record(const void *layout, struct slice previous, struct slice line)
{
    return is_header(line);
}

/* All but ASCII is written as \xf6, \u20ac or \U0001f600. */
static void add_unescaped(struct buffer *out, struct slice text)
{
    for (struct slice before; slice_cut(text, "\\", &before, &text);) {
        char kind = slice_at(text, 0);
        size_t digits = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;
        uint64_t code;
        buffer_add(out, before);
        if (text.size > digits && slice_hex_to_u64(slice_first(slice_from(text, 1), digits), &code) && code > 0x7F &&
            code <= 0x10FFFF) {
            utf8_add(out, (uint32_t)code);
            text = slice_from(text, 1 + digits);
        } else {
            buffer_add_byte(out, '\\');
        }
    }
    buffer_add(out, text);
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice file, number, function;
    line = slice_trim_left(line);
    if (slice_is(line, "...")) /* a dump stops at 100 frames */
        sink_push_text(sink, SLICE("[frames elided]"));
    if (!slice_take(&line, "File ") || !slice_cut_last(line, ", line ", &file, &line) ||
        !slice_cut(line, " in ", &number, &function))
        return;
    slice_take(&file, "\"");
    slice_drop_suffix(&file, "\"");
    sink->text.size = 0;
    add_unescaped(&sink->text, file);
    buffer_printf(&sink->text, ":%.*s:", SLICE_ARG(number));
    add_unescaped(&sink->text, function);
    sink_push_text(sink, buffer_slice(&sink->text));
}

static void parse(const void *layout, struct sink *sink)
{
    bool in_thread = false;
    sink->metric = sink_metric(sink, SLICE("stacks"), SLICE("stacks"));
    for (struct slice line; sink_line(sink, &line);) {
        if (in_thread && is_blank(slice_at(line, 0)) && !is_header(line)) {
            sink_push_line(sink, line, read_frame);
        } else if (line.size) {
            if (in_thread)
                sink_emit_reversed(sink, 1);
            in_thread = is_header(line);
        }
    }
    if (in_thread)
        sink_emit_reversed(sink, 1);
}

const struct format format_faulthandler = {
    .name = "faulthandler",
    .summary = "Python's faulthandler dumps",
    .probe = probe,
    .starts_record = starts_record,
    .parse = parse,
};
