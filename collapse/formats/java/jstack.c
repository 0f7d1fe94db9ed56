/* Java's thread dumps, from jstack, jcmd or SIGQUIT. Each state is a metric, and a thread with frames counts once.
 *
 *     "pool-1-thread-2" #17 prio=5 os_prio=0 tid=0x00007f3994017800 nid=0x7df9 runnable
 *        java.lang.Thread.State: RUNNABLE
 *     	at Shop.work(Shop.java:6)
 *
 * `jcmd PID Thread.dump_to_file` starts a thread with `#17 "name"` instead, and before JDK 25 leaves out the `at`. */
#include "collapse/formats/java/frames.h"
#include "collapse/formats/java/thread_state.h"
#include "collapse/syntax/noise.h"
#include "collapse/syntax/prefixes.h"

#include <inttypes.h>
#include <strings.h>

#define STATE_LINE "java.lang.Thread.State: "

struct reader {
    struct sink *sink;
    bool in_thread, is_numbered, in_exception, after_blank;
    struct java_thread thread;
    struct slice header;
    size_t carrier_depth; /* how many frames are the carrier's, if a virtual thread is mounted */
};

static bool take_thread_number(struct slice *line)
{
    struct slice rest = *line;
    if (!slice_take(&rest, "#") || !slice_take_while(&rest, is_digit).size || !slice_starts(rest, " \""))
        return false;
    *line = slice_from(rest, 1);
    return true;
}

/* Splits `"NAME" DETAILS`. Quotes within a name are not escaped, so the name ends at the last one. */
static bool split_header(struct slice line, struct slice *name, struct slice *details)
{
    take_thread_number(&line);
    return slice_take(&line, "\"") && slice_cut_last(line, "\"", name, details);
}

static bool is_telling_header(struct slice line)
{
    struct slice name, details;
    if (!split_header(line, &name, &details))
        return false;
    if (line.data[0] == '#')
        return !details.size || slice_starts(details, " virtual") || java_state_in_header(details).size;
    return slice_holds(details, "prio=") || slice_holds(details, " Id=") || slice_holds(details, " Thread t@");
}

/* A deadlock report repeats stacks under `"name":`. That counts as a header too, so that its frames do not join the
 * previous thread's. */
static bool is_header(struct slice line)
{
    struct slice name, details;
    return is_telling_header(line) ||
           (split_header(line, &name, &details) && (!details.size || slice_is(details, ":") ||
                                                    slice_starts(details, " #") || java_state_in_header(details).size));
}

static bool is_telling(struct slice line)
{
    return is_telling_header(line) || slice_starts(slice_trim_left(line), STATE_LINE) ||
           slice_starts(line, "Full thread dump ");
}

static bool starts_record(const void *plan, struct slice previous, struct slice line)
{
    return is_header(line);
}

static bool is_counted(const struct java_options *options, struct slice state)
{
    VEC_EACH(wanted, options->states)
        if (strcasecmp(*wanted, "all") == 0 ||
            (strlen(*wanted) == state.size && strncasecmp(*wanted, state.data, state.size) == 0))
            return true;
    return slice_is(state, "RUNNABLE");
}

/* Returns the system's id for the thread, in decimal as `top` shows it, or else Java's own number. Until JDK 19, jstack
 * wrote the system's id in hexadecimal. */
static struct slice thread_id_in(struct slice header, struct buffer *scratch)
{
    struct slice name, details = SLICE(""), id = SLICE("");
    uint64_t number;
    split_header(header, &name, &details);
    if (slice_take(&header, "#"))
        id = header;
    else if (!slice_cut(details, " nid=", NULL, &id) && !slice_cut(details, " #", NULL, &id) &&
             !slice_cut(details, " Id=", NULL, &id))
        slice_cut(details, " t@", NULL, &id);
    if (!slice_take(&id, "0x") || !slice_hex_to_u64(slice_take_while(&id, is_hex), &number))
        return slice_take_while(&id, is_digit);
    scratch->size = 0;
    buffer_printf(scratch, "%" PRIu64, number);
    return buffer_slice(scratch);
}

static void emit_thread(struct reader *reader)
{
    struct sink *sink = reader->sink;
    const struct java_options *options = java_options(sink);
    struct slice state = java_true_state(&reader->thread), name = reader->thread.name, stem = name;
    /* Thread.dump_to_file lists a mounted virtual thread separately, so counting its carrier would count the same work
     * twice. */
    if (reader->is_numbered && slice_ends(reader->thread.innermost[0], "Continuation.run"))
        state = SLICE("CARRIER");
    sink->only_if_asked = !is_counted(options, state);
    sink->metric =
        sink_metric(sink, sink->only_if_asked || !options->states.count ? state : SLICE("threads"), SLICE("stacks"));
    if (sink_wants_threads(sink))
        sink->thread = sink_thread(sink, name, thread_id_in(reader->header, &sink->text), SLICE(""));
    /* A mounted virtual thread is listed after its carrier, but runs on top of it. Three reversals swap the two
     * parts. */
    sink_reverse(sink, reader->carrier_depth);
    sink_reverse(sink, 0);
    sink_reverse(sink, sink->stack.count - reader->carrier_depth);
    if (!sink->options->tid && slice_drop_while(&stem, is_digit).size && slice_drop_suffix(&stem, "-"))
        name = stem;
    if (!options->no_thread_names)
        sink_push_process(sink, sink_name(sink, name.size ? name : SLICE("[unnamed]")));
    sink_emit_reversed(sink, 1);
}

static void end_thread(struct reader *reader)
{
    if (reader->sink->stack.count && (reader->thread.state.size || reader->is_numbered))
        emit_thread(reader);
    sink_truncate(reader->sink, 0);
    *reader = (struct reader){reader->sink};
}

static void begin_thread(struct reader *reader, struct slice line)
{
    struct slice details = {0};
    end_thread(reader);
    split_header(line, &reader->thread.name, &details);
    reader->thread.state = java_state_in_header(details);
    reader->header = line;
    reader->in_thread = true;
    reader->is_numbered = line.data[0] == '#';
}

/* Returns a frame's method without the module, so that `java.base/java.lang.Thread.run` matches jstack's own
 * spelling. */
static struct slice method_in(struct slice line)
{
    struct slice method = java_method(line);
    java_take_module(&method);
    return method;
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    java_push_method(sink, method_in(line), line);
}

static bool is_frame(const struct reader *reader, struct slice line)
{
    return java_is_frame(line) || (reader->is_numbered && slice_starts(line, "      ") && slice_last(line) == ')' &&
                                   !slice_holds(java_method(line), " "));
}

static void add_frame(struct reader *reader, struct slice line)
{
    size_t depth = reader->sink->stack.count - reader->carrier_depth;
    if (depth < COUNT_OF(reader->thread.innermost))
        reader->thread.innermost[depth] = method_in(line);
    sink_push_line(reader->sink, line, read_frame);
}

/* The JVM prints locks, the heap's sizes and lists of threads around the stacks. */
static bool is_furniture(struct slice line)
{
    static const char *const starts[] = {"Full thread dump ",
                                         "Threads class SMR",
                                         "_java_thread_list",
                                         "0x",
                                         "}",
                                         "JNI global ref",
                                         "Found ",
                                         "Java stack inform",
                                         "==",
                                         NULL};
    if (starts_with_any(line, starts))
        return true;
    /* The process id, the date and the version each have a line. */
    bool is_stamp = is_digit(line.data[0]) && (line.size == strlen("2024-01-31 23:59:59") || !slice_holds(line, " "));
    return is_stamp || is_blank(line.data[0]) || slice_is(line, "Heap");
}

static void read_other_line(struct reader *reader, struct slice line)
{
    struct slice text = slice_trim_left(line);
    if (slice_take(&text, STATE_LINE)) {
        reader->thread.state = slice_take_word(&text);
    } else if (slice_starts(text, "Carrying virtual thread ")) {
        reader->thread.state = SLICE("RUNNABLE");
    } else if (slice_starts(text, "Mounted virtual thread ")) {
        reader->carrier_depth = reader->sink->stack.count;
    } else if (!is_blank(line.data[0]) && noise_names_exception(line)) {
        if (reader->after_blank || !reader->in_thread)
            end_thread(reader);
        reader->in_exception = true;
        sink_unreadable(reader->sink);
    } else if (!is_furniture(line)) {
        sink_unreadable(reader->sink);
    } else if (!slice_starts(text, "- ")) {
        sink_pass_over(reader->sink);
    }
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink};
    for (struct slice line; sink_line(sink, &line); reader.after_blank = !line.size) {
        if (!line.size)
            continue;
        if (is_header(line))
            begin_thread(&reader, line);
        else if (!is_frame(&reader, line))
            read_other_line(&reader, line);
        else if (slice_last(line) != ')' && sink_line_is_cut(sink))
            sink_cut_off(sink);
        else if (!reader.in_thread)
            sink_unreadable(sink);
        else if (reader.in_exception)
            sink_fail(sink, "an exception was printed within a thread's stack, and their frames cannot be told apart");
        else
            add_frame(&reader, line);
    }
    end_thread(&reader);
}

const struct format format_jstack = {
    .name = "jstack",
    .summary = "Java thread dumps",
    .standing = STANDING_DUMP,
    .is_telling = is_telling,
    .starts_record = starts_record,
    .parse = parse,
    .family = &java_family,
};
