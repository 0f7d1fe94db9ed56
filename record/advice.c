#include "record/advice.h"

#include "record/perf_line.h"
#include "record/procfs.h"

#include <errno.h>
#include <signal.h>

/* Adds perf's complaint as one line, without its progress reports or the general help that follows. */
static void add_complaint(struct buffer *out, struct slice messages, int status)
{
    enum { MOST_LINES = 4 };
    static const char *const help_starts[] = {"Usage:", "Consider ", "Run 'perf list'", "Hint:"};
    size_t lines = 0;
    while (messages.size && lines < MOST_LINES) {
        struct slice line = slice_trim(slice_take_line(&messages));
        bool is_help = false;
        for (size_t i = 0; i < COUNT_OF(help_starts); i++)
            is_help |= slice_starts(line, help_starts[i]);
        if (is_help)
            break;
        slice_take(&line, "Error:");
        slice_take(&line, "\\___");
        line = slice_trim(line);
        if (line.size && !slice_starts(line, "[ perf record:") && !slice_is(line, "Events enabled"))
            buffer_printf(out, "%s%.*s", lines++ ? " " : "\"", SLICE_ARG(line));
    }
    if (lines)
        buffer_add_byte(out, '"');
    else
        buffer_printf(out, "it ended with status %d and no message", status);
}

static void add_permission_advice(struct buffer *out, const struct record_options *options)
{
    struct buffer setting = procfs_read("sys/kernel/perf_event_paranoid");
    long level = strtol(buffer_string(&setting), NULL, 10);
    buffer_free(&setting);
    if (options->attach && kill((pid_t)options->attach, 0) != 0 && errno == EPERM)
        buffer_printf(out, "Process %u is another user's; attach as that user, or as root", options->attach);
    else if (level > 2)
        buffer_printf(out,
                      "kernel.perf_event_paranoid is %ld; `sudo sysctl kernel.perf_event_paranoid=2` lets you profile "
                      "your own programs",
                      level);
    else
        buffer_printf(out,
                      "kernel.perf_event_paranoid is %ld, which lets you profile your own programs. %sA set-user-ID "
                      "program takes root. In a container, allow perf_event_open with --cap-add PERFMON",
                      level, options->events.count ? "An event in the kernel takes 1, and a tracepoint -1. " : "");
}

static void add_advice(struct buffer *out, const struct record_options *options, struct slice messages)
{
    static const struct {
        const char *sign, *advice;
    } cures[] = {
        {"mapping pages", "Other recordings may be using your share of locked memory; end them, or raise `ulimit -l`"},
        {"unknown option `control", "Recording takes perf 5.9 or later"},
        {"Unable to find debugfs", "A tracepoint takes root, and tracefs mounted at /sys/kernel/tracing"},
        {"No permissions to read", "A tracepoint takes root, or leave to read /sys/kernel/tracing"},
        {"branch stack", "This processor or event has no LBR; use --call-graph dwarf"},
        {"event syntax error", "See `perf list` for the events"},
        {"not supported", "See `perf list` for the events that this machine has"},
        {"Too many", "Raise `ulimit -n`: perf opens each event for every thread and processor"},
    };
    for (size_t i = 0; i < COUNT_OF(cures); i++) {
        if (slice_holds(messages, cures[i].sign)) {
            buffer_printf(out, ". %s", cures[i].advice);
            return;
        }
    }
    if (perf_was_refused(messages)) {
        buffer_add_text(out, ". ");
        add_permission_advice(out, options);
    }
}

void advise_on_start(const struct record_options *options, struct slice messages, int status, struct diag *diag)
{
    struct buffer text = {0};
    add_complaint(&text, messages, status);
    add_advice(&text, options, messages);
    diag_fail(diag, "perf could not record: %s", buffer_string(&text));
    buffer_free(&text);
}

void advise_on_breakdown(struct slice messages, int status, struct diag *diag)
{
    struct buffer text = {0};
    slice_cut(messages, "Events enabled", NULL, &messages); /* what came before did not stop it */
    add_complaint(&text, messages, status);
    diag_fail(diag, "perf failed while recording: %s", buffer_string(&text));
    buffer_free(&text);
}

void advise_on_waiting(const struct record_options *options, double elapsed_ms, int cpu_ms, struct diag *diag)
{
    enum { LEAST_MS = 500 };
    if (!options->wall && !options->events.count && elapsed_ms >= LEAST_MS && cpu_ms >= 0 && cpu_ms < elapsed_ms / 3)
        diag_note(diag, "the program ran for only %.2f s of %.2f s; --wall shows where it waited", cpu_ms / 1e3,
                  elapsed_ms / 1e3);
}

void advise_on_kernel_events(const struct record_options *options, struct diag *diag)
{
    VEC_EACH(list, options->events) {
        for (struct slice rest = slice_of(*list); rest.size;) {
            struct slice event = slice_take_until(&rest, ',');
            if (slice_is(event, "cs") || slice_holds(event, "-switches") || slice_holds(event, "migrations"))
                diag_note(diag,
                          "%.*s happens in the kernel, which you may not profile, so it has no samples; record as "
                          "root, or after `sudo sysctl kernel.perf_event_paranoid=1`",
                          SLICE_ARG(event));
        }
    }
}
