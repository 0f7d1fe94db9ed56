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
    /* A line of several words is usually a program's own output. A thread's line may look so too, but it has a run of
     * blanks before the name, or ends in `[ID]`. */
    return (indent == 2 || indent == 4) && !slice_find_byte(line, '`') &&
           (!noise_is_prose(line) || slice_holds(slice_from(line, indent), "    ") || slice_last(line) == ']');
}

/* Output with no banner and no thread's line has no telling line. It is recognised by an indented count that follows a
 * frame. */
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

enum row_kind { ROW_FUNCTION, ROW_THREAD, ROW_WAKER, ROW_AFTER_KERNEL, ROW_AFTER_WAKER };

struct row {
    enum row_kind kind;
    struct slice name;
    struct slice number; /* a thread's id or a function's address, if given */
};

static struct row thread_row(enum row_kind kind, struct slice text, const char *before_id)
{
    struct slice name = slice_trim(text), id = SLICE(""), rest = name;
    if (slice_cut_last(name, before_id, &rest, &id) && is_digit(slice_at(id, 0)))
        name = rest;
    return (struct row){kind, name, slice_take_while(&id, is_digit)};
}

/* As in bcc's own folded output, `-` lies between user and kernel, and `--` between a sleeper and its waker. */
static struct row read_row(struct slice line)
{
    struct slice text = slice_trim_left(line), rest = text, first = slice_take_word(&rest);
    if (slice_is(text, "--"))
        return (struct row){ROW_AFTER_KERNEL, SLICE("-")};
    if (slice_is(first, "--") || (slice_is(first, "-") && slice_is(slice_trim(rest), "-")))
        return (struct row){ROW_AFTER_WAKER, SLICE("--")};
    if (slice_is(first, "-"))
        return thread_row(ROW_THREAD, rest, " (");
    if (slice_is(first, "waker:") || slice_is(first, "target:"))
        return thread_row(slice_is(first, "waker:") ? ROW_WAKER : ROW_THREAD, rest, " ");
    if (slice_last(text) == ']' && is_digit(slice_at(text, text.size - 2)) && slice_holds(text, " ["))
        return thread_row(ROW_THREAD, text, " [");
    if (rest.size && first.size >= 6 && slice_all(first, is_hex))
        return (struct row){ROW_FUNCTION, slice_trim_left(rest), first};
    return (struct row){ROW_FUNCTION, text, SLICE("")};
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct row row = read_row(line);
    if (row.kind == ROW_FUNCTION) {
        sink_push(sink, tidy_name(sink, tidy_drop_offset(row.name)));
        if (tidy_is_kernel_address(row.number))
            sink_describe_leaf(sink, &(struct frame_details){.kind = KIND_KERNEL});
    } else if (row.kind == ROW_AFTER_KERNEL || row.kind == ROW_AFTER_WAKER) {
        sink_push_text(sink, row.name);
    } else if (row.number.size && (sink->options->pid || sink->options->tid)) {
        sink_push_process(sink, sink_name_printf(sink, "%.*s-%.*s", SLICE_ARG(row.name), SLICE_ARG(row.number)));
    } else {
        sink_push_process(sink, sink_name(sink, row.name));
    }
}

/* The frames from `start` to the top of the stack. Whether they are the kernel's or a waker's is known only at the
 * dividing line that follows them. */
struct section {
    size_t start;
    bool is_waker;
};

static void follow_record(void *context, struct sink *sink, struct slice line)
{
    struct section *section = context;
    if (counted_is_count(line)) {
        *section = (struct section){0};
        sink->thread = NO_THREAD;
        return;
    }
    struct row row = read_row(line);
    if (row.kind == ROW_THREAD) {
        sink->thread = sink_thread(sink, row.name, row.number, SLICE(""));
    } else if (row.kind == ROW_WAKER) {
        *section = (struct section){sink->stack.count, true};
    } else if (row.kind == ROW_AFTER_WAKER || (row.kind == ROW_AFTER_KERNEL && !section->is_waker)) {
        struct frame_details details = {.kind = row.kind == ROW_AFTER_WAKER ? KIND_WAKER : KIND_KERNEL};
        for (size_t i = section->start; i + 1 < sink->stack.count; i++)
            sink->stack.items[i] = sink_describe(sink, sink->stack.items[i], &details);
        *section = (struct section){sink->stack.count};
    }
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

/* A banner sets the metric of all the stacks after it. A worker sees only the banners in its own block, so the metric
 * is carried forward here, where all stacks pass in order. */
static void carry_metric(void *plan, struct sink *sink, struct emitted *stacks, size_t count)
{
    struct metric_id *current = plan;
    for (size_t i = 0; i < count; i++)
        stacks[i].metric = *current = stacks[i].metric.name ? stacks[i].metric : *current;
}

static void *open_input(const struct head *head, struct sink *sink)
{
    struct metric_id *current = NEW(struct metric_id);
    *current = sink_metric(sink, SLICE("count"), SLICE(""));
    return current;
}

static void parse(const void *plan, struct sink *sink)
{
    struct section section = {0};
    struct counted_stacks dialect = {is_frame, read_frame, read_banner, .context = &section};
    if (sink_wants_details(sink) || sink_wants_threads(sink))
        dialect.follow = follow_record;
    counted_stacks_read(&dialect, sink);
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
