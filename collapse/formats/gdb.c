/* gdb's `bt`, `bt full` and `thread apply all bt`. Each stack counts once.
 *
 *     #0  __libc_pause () at pause.c:29
 *     #1  0x00005608f91092f3 in on_signal (number=10) at srv.cpp:17
 */
#include "collapse/format.h"
#include "collapse/tidy.h"

static bool take_number(struct slice *line)
{
    struct slice rest = *line;
    if (!slice_take(&rest, "#") || !slice_take_while(&rest, is_digit).size || !slice_starts(rest, " "))
        return false;
    *line = slice_trim_left(rest);
    return true;
}

static bool is_first_frame(struct slice line)
{
    return slice_starts(line, "#0 ");
}

static bool is_telling_frame(struct slice line)
{
    return take_number(&line) && slice_holds(line, " (");
}

static enum match probe(const struct head *head)
{
    /* Attaching prints a line for each thread and library first. */
    if (slice_holds(head->text, "\n#0  "))
        return probe_for_line(
            &(struct head){.text = slice_between(slice_find(head->text, "\n#0  "), slice_end(head->text))},
            is_telling_frame);
    return probe_for_line(head, is_telling_frame);
}

static bool starts_record(const void *layout, struct slice previous, struct slice line)
{
    return is_first_frame(line);
}

/* The arguments follow a space, but so can parentheses within a template's arguments. */
static struct slice function_in(struct slice text)
{
    struct slice name = text;
    if (!slice_cut(text, " (", &name, NULL) || !slice_find_byte(name, '<'))
        return name;
    size_t depth = 0;
    for (size_t at = 0; at < text.size; at++) {
        if (!depth && slice_starts(slice_from(text, at), " ("))
            return slice_first(text, at);
        depth += (size_t)((text.data[at] == '<') - (text.data[at] == '>' && depth));
    }
    return name;
}

static name_id name_frame(struct sink *sink, struct slice text)
{
    struct slice module = SLICE("");
    if (slice_starts(text, "0x"))
        slice_cut(text, " in ", NULL, &text);
    if (!slice_starts(text, "?? "))
        return tidy_name(sink, function_in(text));
    slice_cut(text, " from ", NULL, &module);
    return tidy_nameless_name(sink, module);
}

/* On opening a core, gdb announces frame 0 and goes on in a way that no backtrace does. */
static bool follows_announcement(struct slice line)
{
    return slice_starts(line, "[Current thread") || slice_starts(line, "(gdb) bt") ||
           (slice_take_while(&line, is_digit).size && is_blank(slice_at(line, 0)));
}

static void parse(const void *layout, struct sink *sink)
{
    sink->metric = sink_metric(sink, SLICE("stacks"), SLICE("stacks"));
    for (struct slice line; sink_line(sink, &line);) {
        if (is_first_frame(line) && sink->stack.count)
            sink_emit_reversed(sink, 1);
        if (take_number(&line))
            sink_push(sink, name_frame(sink, line));
        else if (sink->stack.count == 1 && follows_announcement(line))
            sink_truncate(sink, 0);
    }
    if (sink->stack.count)
        sink_emit_reversed(sink, 1);
}

const struct format format_gdb = {
    .name = "gdb",
    .summary = "gdb backtraces",
    .probe = probe,
    .starts_record = starts_record,
    .parse = parse,
};
