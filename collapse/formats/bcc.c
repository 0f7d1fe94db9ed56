/* The stacks that bcc's profile, offcputime, offwaketime and stackcount print:
 *
 *         vfs_write
 *         --
 *         write
 *         -                dd (25036)
 *             7
 */
#include "collapse/shapes/counted_stacks.h"
#include "collapse/tidy.h"

static bool is_timed_banner(struct slice line)
{
    return slice_starts(line, "Tracing ") && slice_holds(line, " time (us)");
}

static bool is_banner(struct slice line)
{
    return slice_starts(line, "Tracing ") || slice_starts(line, "Sampling at ") || slice_is(line, "^C") ||
           slice_starts(line, "Detaching");
}

/* A count lies deeper than the line before it. DTrace's frames have backquotes, or lie deeper than these. */
static enum match probe(const struct head *head)
{
    struct slice text = head->text, line, previous = {0};
    for (size_t budget = PROBE_LINES * 2; probe_line(&text, &line, &budget); previous = line) {
        size_t indent = slice_indent(previous);
        if (counted_is_count(line))
            return (indent == 2 || indent == 4) && slice_indent(line) <= 8 && slice_indent(line) >= MAX(indent, 4) &&
                           !slice_holds(previous, "`")
                       ? MATCH_CERTAIN
                       : MATCH_NO;
    }
    return MATCH_NO;
}

static void push_thread(struct sink *sink, struct slice text, const char *before_id)
{
    struct slice name = slice_trim(text), id = SLICE(""), rest = name;
    if (slice_cut_last(name, before_id, &rest, &id) && is_digit(slice_at(id, 0)))
        name = rest;
    id = slice_take_while(&id, is_digit);
    if (id.size && (sink->options->pid || sink->options->tid))
        sink_push_process(sink, sink_name_printf(sink, "%.*s-%.*s", SLICE_ARG(name), SLICE_ARG(id)));
    else
        sink_push_process(sink, sink_name(sink, name));
}

/* As in bcc's own folded output, `-` lies between user and kernel, and `--` between a sleeper and its waker. */
static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice text = slice_trim_left(line), rest = text, first = slice_take_word(&rest);
    if (slice_is(text, "--"))
        sink_push_text(sink, SLICE("-"));
    else if (slice_is(first, "--") || (slice_is(first, "-") && slice_is(slice_trim(rest), "-")))
        sink_push_text(sink, SLICE("--"));
    else if (slice_is(first, "-"))
        push_thread(sink, rest, " (");
    else if (slice_is(first, "waker:") || slice_is(first, "target:"))
        push_thread(sink, rest, " ");
    else if (slice_last(text) == ']' && is_digit(slice_at(text, text.size - 2)) && slice_holds(text, " ["))
        push_thread(sink, text, " [");
    else
        sink_push(sink, tidy_name(sink, tidy_drop_offset(rest.size && first.size >= 6 && slice_all(first, is_hex)
                                                             ? slice_trim_left(rest)
                                                             : text)));
}

static void *open_input(const struct head *head, struct input *input)
{
    bool *is_timed = NEW(bool);
    *is_timed = probe_for_line(head, is_timed_banner);
    return is_timed;
}

static void parse(const void *is_timed, struct sink *sink)
{
    if (*(const bool *)is_timed)
        sink->metric = sink_metric(sink, SLICE("off-CPU time"), SLICE("microseconds"));
    counted_stacks_read(sink, read_frame, is_banner);
}

const struct format format_bcc = {
    .name = "bcc",
    .summary = "bcc's profile, offcputime, offwaketime and stackcount",
    .probe = probe,
    .open = open_input,
    .starts_record = counted_starts_record,
    .parse = parse,
};
