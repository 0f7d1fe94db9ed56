/* gdb's `bt`, `bt full` and `thread apply all bt`. Each stack counts once.
 *
 *     #0  __libc_pause () at pause.c:29
 *     #1  0x00005608f91092f3 in on_signal (number=10) at srv.cpp:17
 */
#include "collapse/reader.h"
#include "collapse/syntax/prefixes.h"
#include "collapse/tidy.h"

static bool take_number(struct slice *line, uint64_t *number)
{
    struct slice rest = *line;
    if (!slice_take(&rest, "#") || !slice_to_u64(slice_take_while(&rest, is_digit), number) || !slice_starts(rest, " "))
        return false;
    *line = slice_trim_left(rest);
    return true;
}

/* A frame's number is padded to two columns. Then comes `ADDRESS in FUNCTION`, or `FUNCTION (ARGUMENTS`. */
static bool is_telling(struct slice line)
{
    struct slice rest = line, arguments;
    uint64_t number;
    if (!take_number(&rest, &number))
        return false;
    if (slice_starts(rest, "0x") || slice_starts(rest, "\x1b[34m0x"))
        return slice_take_word(&rest).size && slice_starts(rest, " in ");
    return (number > 9 || line.data[3] == ' ') && !is_digit(slice_at(rest, 0)) &&
           slice_cut_last(rest, " (", NULL, &arguments) &&
           (slice_starts(arguments, ")") || slice_holds(rest, "=") || slice_starts(arguments, "..."));
}

static bool is_first_frame(struct slice line)
{
    return slice_starts(line, "#0  ") || (slice_starts(line, "#0 ") && is_telling(line));
}

static bool is_thread(struct slice line)
{
    return slice_take(&line, "Thread ") && is_digit(slice_at(line, 0)) && slice_ends(line, "):");
}

static bool starts_record(const void *plan, struct slice previous, struct slice line)
{
    return is_thread(line) || (is_first_frame(line) && !is_thread(previous));
}

/* Reads `Thread 2 (Thread 0x7ff399a1b6c0 (LWP 31808) "srv"):`. If the system's id is missing, gdb's number is used. */
static thread_id read_thread(struct sink *sink, struct slice line)
{
    if (!sink_wants_threads(sink) || !is_thread(line))
        return NO_THREAD;
    struct slice name = SLICE(""), id = slice_from(line, strlen("Thread "));
    if (slice_cut(line, " \"", &line, &name))
        slice_cut_last(name, "\"", &name, NULL);
    if (!slice_cut(line, "(LWP ", NULL, &id))
        slice_cut(line, "(process ", NULL, &id);
    return sink_thread(sink, name, slice_take_while(&id, is_digit), SLICE(""));
}

/* A frame ends in `at FILE:LINE` or `from LIBRARY`, after its arguments or at the start of a wrapped line. */
static bool find_ending(struct slice text, const char *at_start, const char *after_arguments, struct slice *ending)
{
    *ending = slice_trim_left(text);
    return (slice_take(ending, at_start) || slice_cut_last(text, after_arguments, NULL, ending)) &&
           !slice_find_byte(*ending, '"');
}

static void describe_frame(struct sink *sink, struct slice text)
{
    if (!sink_wants_details(sink))
        return;
    struct frame_details details = {0};
    struct slice ending;
    if (find_ending(text, "at ", ") at ", &ending))
        tidy_read_location(ending, &details);
    else if (find_ending(text, "from ", ") from ", &ending))
        details.module = ending;
    sink_describe_leaf(sink, &details);
}

/* Returns the name before a frame's arguments. They start at ` (`, but that can also occur within a template's
 * `<...>`. */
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
    if (slice_find_byte(text, '\x1b'))
        sink_fail(sink, "the text has a terminal's colour codes; in gdb, use `set style enabled off`");
    if (slice_starts(text, "0x"))
        slice_cut(text, " in ", NULL, &text);
    if (!slice_starts(text, "?? "))
        return tidy_name(sink, function_in(text));
    slice_cut(text, " from ", NULL, &module);
    return tidy_nameless_name(sink, module);
}

/* When gdb opens a core, it prints frame 0 on its own, which must not count as a stack. This recognises the lines that
 * follow such an announcement, and that never follow frame 0 of a backtrace. */
static bool follows_announcement(struct slice line)
{
    return slice_starts(line, "[Current thread") || slice_starts(line, "(gdb) bt") ||
           (slice_take_while(&line, is_digit).size && (slice_starts(line, "\t") || slice_starts(line, "  ")));
}

static bool is_furniture(struct slice line)
{
    static const char *const starts[] = {
        "Thread ",    "[",         "(gdb)",    "No ",      "Using host", "Reading symbols", "warning: ",   "0x",
        "Breakpoint", "Backtrace", "Program ", "Core was", "Attaching",  "Detach",          "(More stack", NULL};
    /* Indented lines hold arguments and locals. */
    return is_blank(line.data[0]) || starts_with_any(line, starts) || follows_announcement(line);
}

static void parse(const void *plan, struct sink *sink)
{
    enum { WRAPPED_INDENT = 4 }; /* the locals of `bt full` lie deeper */
    uint64_t next_number = 0;
    sink->metric = sink_metric(sink, SLICE("stacks"), SLICE("stacks"));
    for (struct slice line, previous = SLICE(""); sink_line(sink, &line); previous = line) {
        struct slice text = line;
        uint64_t number;
        /* A wrapped frame may have nothing telling on its first line. It is still accepted if it has the next
         * number. */
        if (take_number(&text, &number) &&
            ((number && number == next_number) || is_first_frame(line) || is_telling(line))) {
            if (number < next_number && sink->stack.count)
                sink_emit_reversed(sink, 1);
            if (number > next_number && sink->stack.count) /* the frames between were unreadable */
                sink_damaged(sink);
            if (!sink->stack.count)
                sink->thread = read_thread(sink, previous);
            sink_push(sink, name_frame(sink, text));
            describe_frame(sink, text);
            next_number = number + 1;
        } else if (sink->stack.count == 1 && follows_announcement(line)) {
            sink_truncate(sink, 0);
        } else if (line.size) {
            if (slice_indent(line) == WRAPPED_INDENT)
                describe_frame(sink, line);
            (is_furniture(line) ? sink_pass_over : sink_unreadable)(sink);
        }
    }
    if (sink->stack.count)
        sink_emit_reversed(sink, 1);
}

const struct format format_gdb = {
    .name = "gdb",
    .summary = "gdb backtraces",
    .standing = STANDING_DUMP,
    .is_telling = is_telling,
    .starts_record = starts_record,
    .parse = parse,
};
