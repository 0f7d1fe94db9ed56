/* Java's thread dumps, from jstack, jcmd or SIGQUIT. Each state is a metric, and a thread with frames counts once.
 *
 *     "pool-1-thread-2" #17 prio=5 os_prio=0 tid=0x00007f3994017800 nid=0x7df9 runnable
 *        java.lang.Thread.State: RUNNABLE
 *     	at Shop.work(Shop.java:6)
 */
#include "collapse/formats/java/frames.h"

#include <strings.h>

#define STATE_LINE "java.lang.Thread.State: "

struct thread {
    struct slice name, state;
};

static bool is_thread(struct slice line)
{
    return slice_starts(line, "\"") && slice_holds(slice_from(line, 1), "\"");
}

static bool is_telling(struct slice line)
{
    return slice_starts(slice_trim_left(line), STATE_LINE) || slice_starts(line, "Full thread dump ");
}

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_telling);
}

static bool starts_record(const void *layout, struct slice previous, struct slice line)
{
    return is_thread(line);
}

/* The JVM calls a thread RUNNABLE while it waits in native code. */
static struct slice true_state(struct thread thread, struct slice leaf)
{
    static const char *const service_threads[] = {" CompilerThread", "Signal Dispatcher", "Service Thread",
                                                  "Attach Listener"};
    if (!slice_is(thread.state, "RUNNABLE"))
        return thread.state;
    for (size_t i = 0; i < COUNT_OF(service_threads); i++)
        if (slice_holds(thread.name, service_threads[i]))
            return SLICE("BACKGROUND");
    if (slice_ends(leaf, "epollWait") || slice_ends(leaf, "EPoll.wait"))
        return SLICE("WAITING");
    bool is_socket = slice_ends(leaf, "socketAccept") || slice_ends(leaf, "socketRead0") ||
                     slice_ends(leaf, ".accept0") || slice_ends(leaf, "Net.accept");
    return is_socket ? SLICE("NETWORK") : thread.state;
}

static bool is_counted(const struct read_options *options, struct slice state)
{
    VEC_EACH(wanted, options->states)
        if (strcasecmp(*wanted, "all") == 0 ||
            (strlen(*wanted) == state.size && strncasecmp(*wanted, state.data, state.size) == 0))
            return true;
    return slice_is(state, "RUNNABLE");
}

/* A report of a deadlock repeats stacks, with no state. */
static void end_thread(struct sink *sink, struct thread thread)
{
    if (!sink->stack.count || !thread.state.size) {
        sink_truncate(sink, 0);
        return;
    }
    const struct read_options *options = sink->options;
    struct slice name = thread.name;
    sink->only_if_asked = !is_counted(options, thread.state);
    sink->metric = sink_metric(sink, sink->only_if_asked || !options->states.count ? thread.state : SLICE("threads"),
                               SLICE("stacks"));
    if (!options->tid && slice_drop_while(&name, is_digit).size && slice_drop_suffix(&name, "-"))
        thread.name = name;
    if (!options->no_thread_names)
        sink_push_process(sink, sink_name(sink, thread.name));
    sink_emit_reversed(sink, 1);
}

static void parse(const void *layout, struct sink *sink)
{
    struct thread thread = {0};
    for (struct slice line; sink_line(sink, &line);) {
        if (java_is_frame(line)) {
            if (!sink->stack.count)
                thread.state = true_state(thread, java_method(line));
            sink_push_line(sink, line, java_read_frame);
        } else if (is_thread(line)) {
            end_thread(sink, thread);
            thread = (struct thread){0};
            slice_cut_last(slice_from(line, 1), "\"", &thread.name, NULL); /* quotes in a name are not escaped */
        } else if (line = slice_trim_left(line), slice_take(&line, STATE_LINE)) {
            thread.state = slice_take_word(&line);
        }
    }
    end_thread(sink, thread);
}

const struct format format_jstack = {
    .name = "jstack",
    .summary = "Java thread dumps",
    .probe = probe,
    .starts_record = starts_record,
    .parse = parse,
};
