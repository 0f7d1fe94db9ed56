/* The stacks that bcc's profile, offcputime, offwaketime and stackcount print:
 *
 *         vfs_write
 *         --
 *         write
 *         -                dd (25036)
 *             7
 */
#include "collapse/shapes/counted_stacks.h"
#include "collapse/syntax/noise.h"
#include "collapse/tidy.h"

static bool is_timed_banner(struct slice line)
{
    return slice_starts(line, "Tracing ") && slice_holds(line, " time (us)");
}

static bool is_counting_banner(struct slice line)
{
    return (slice_starts(line, "Sampling at ") && slice_holds(line, " stack")) ||
           (slice_starts(line, "Tracing ") && slice_holds(line, " functions for "));
}

static bool is_telling(struct slice line)
{
    return is_timed_banner(line) || is_counting_banner(line) || slice_starts(line, "    target:      ") ||
           (slice_starts(line, "    -      ") && slice_last(line) == ')');
}

static bool is_frame(struct slice line)
{
    size_t indent = slice_indent(line);
    /* A thread's name may have several words, but is set apart from what precedes it. */
    return (indent == 2 || indent == 4) && !slice_find_byte(line, '`') &&
           (!noise_is_prose(line) || slice_holds(slice_from(line, indent), "    ") || slice_last(line) == ']');
}

/* With no banner and no thread, all that shows is a count that lies deeper than the frame before it. */
static enum match probe(const struct head *head)
{
    size_t frame_indent = 0;
    for (struct slice text = head->text; text.size;) {
        struct slice line = slice_take_line(&text);
        if (is_telling(line))
            return MATCH_CERTAIN;
        size_t indent = slice_indent(line);
        if (!counted_is_count(line))
            frame_indent = indent && is_frame(line) && !noise_is_trace_frame(line) ? indent : 0;
        else if (frame_indent && indent <= 8 && indent >= 4)
            return MATCH_CERTAIN;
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

static bool read_banner(struct sink *sink, struct slice line)
{
    if (is_timed_banner(line))
        sink->metric = sink_metric(sink, SLICE("off-CPU time"), SLICE("microseconds"));
    else if (is_counting_banner(line))
        sink->metric = sink_metric(sink, SLICE("count"), SLICE(""));
    else
        return slice_is(line, "^C") || slice_starts(line, "Detaching");
    return true;
}

/* A banner says what is counted from there on, which only the thread that commits can know. */
static void carry_metric(void *layout, struct sink *sink, struct emitted *stacks, size_t count)
{
    struct metric_id *current = layout;
    for (size_t i = 0; i < count; i++)
        stacks[i].metric = *current = stacks[i].metric.name ? stacks[i].metric : *current;
}

static void *open_input(const struct head *head, struct sink *sink)
{
    struct metric_id *current = NEW(struct metric_id);
    *current = sink_metric(sink, SLICE("count"), SLICE(""));
    return current;
}

static void parse(const void *layout, struct sink *sink)
{
    counted_stacks_read(&(struct counted_stacks){is_frame, read_frame, read_banner}, sink);
}

const struct format format_bcc = {
    .name = "bcc",
    .summary = "bcc's profile, offcputime, offwaketime and stackcount",
    .is_telling = is_telling,
    .probe = probe,
    .open = open_input,
    .starts_record = counted_starts_record,
    .parse = parse,
    .review = carry_metric,
};
