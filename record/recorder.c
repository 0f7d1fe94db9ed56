#include "record/recorder.h"

#include "collapse/source.h"
#include "core/cleanup.h"
#include "core/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FIELD(name) offsetof(struct record_options, name)

/* perf's own 8 KiB cuts most stacks of C++ and Rust programs. */
#define DWARF "dwarf,32768"

static bool set_call_graph(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct slice size = slice_of(value);
    *(const char **)field = strcmp(value, "dwarf") == 0 ? DWARF : value;
    buffer_add_text(allowed, "fp, dwarf, dwarf,BYTES or lbr");
    return slice_is(size, "fp") || slice_is(size, "dwarf") || slice_is(size, "lbr") ||
           (slice_take(&size, "dwarf,") && slice_all(size, is_digit));
}

const struct option_spec record_option_specs[] = {
    {"record", NULL, set_flag, FIELD(record), "Profile the command that follows --, and draw that"},
    {"attach", "PID", set_count, FIELD(attach), "Profile a running process until it ends, or until Ctrl-C", .least = 1,
     .most = INT32_MAX},
    {"freq", "HZ", set_count, FIELD(frequency), "Samples in a second (997)", .letter = 'F', .least = 1, .most = 1e6},
    {"event", "NAME", set_text, FIELD(event), "The perf event to sample"},
    {"call-graph", "HOW", set_call_graph, FIELD(call_graph),
     "dwarf (the default), dwarf,BYTES, or fp for programs with frame pointers"},
    {"duration", "SECONDS", set_number, FIELD(duration), "Stop after this long", .least = 0.001, .most = 1e9},
    {"keep", "FILE", set_text, FIELD(keep), "Keep the recording in this file"},
    {"open", NULL, set_flag, FIELD(open), "Open the graph in a browser"},
    {0},
};

bool record_check(const struct record_options *options, const string_list *operands, struct diag *diag)
{
    if (!wants_recording(options))
        return !(options->frequency || options->event || options->call_graph || options->duration > 0 ||
                 options->keep) ||
               diag_misuse(diag, "-F, --event, --call-graph, --duration and --keep go with --record or --attach");
    if (options->attach ? options->record || operands->count : !operands->count)
        return diag_misuse(diag, "use either --record -- COMMAND [ARGUMENT]..., or --attach PID");
    if (!process_can_run("perf"))
        return diag_fail(diag, "recording takes perf, which is not on PATH; on Debian, install linux-perf");
    if (options->attach && kill((pid_t)options->attach, 0) != 0 && errno == ESRCH)
        return diag_fail(diag, "there is no process %u", options->attach);
    return options->attach || process_can_run(operands->items[0]) ||
           diag_fail(diag, "%s: there is no such command", operands->items[0]);
}

/* perf's usual buffer holds only a few copies of a stack. Take what the limit on locked memory allows. */
static unsigned buffer_pages(void)
{
    unsigned pages = 2048;
    struct rlimit locked = {0};
    getrlimit(RLIMIT_MEMLOCK, &locked);
    uint64_t page_cost = (uint64_t)sysconf(_SC_PAGESIZE) * (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    while (geteuid() && pages && pages * page_cost > locked.rlim_cur)
        pages /= 2;
    return pages > 128 ? pages : 0;
}

static void add_option(string_list *arguments, const char *option, const char *value)
{
    VEC_NEXT(*arguments) = option;
    VEC_NEXT(*arguments) = value;
}

static int start_perf(const struct record_options *options, const string_list *command, const char *path, pid_t *pid)
{
    char frequency[12], process[12], pages[12];
    snprintf(frequency, sizeof frequency, "%u", options->frequency ? options->frequency : 997);
    snprintf(process, sizeof process, "%u", options->attach);
    snprintf(pages, sizeof pages, "%u", buffer_pages());
    string_list arguments = {0};
    add_option(&arguments, "perf", "record");
    add_option(&arguments, "-qo", path);
    add_option(&arguments, "--call-graph", options->call_graph ? options->call_graph : DWARF);
    /* A tracepoint is recorded each time, unless a rate is asked for. */
    if (options->frequency || !options->event || strlen(options->event) < strcspn(options->event, ":") + 5)
        add_option(&arguments, "-F", frequency);
    if (options->event)
        add_option(&arguments, "-e", options->event);
    if (buffer_pages())
        add_option(&arguments, "-m", pages);
    if (!options->keep) /* it is read at once, so perf need not go through it for build ids */
        add_option(&arguments, "--no-buildid", "--no-buildid-cache");
    if (options->attach)
        add_option(&arguments, "-p", process);
    else
        VEC_NEXT(arguments) = "--";
    VEC_EACH(word, *command)
        VEC_NEXT(arguments) = *word;
    int error = process_start(&arguments, -1, pid);
    free(arguments.items);
    return error;
}

/* Global, because a signal handler has no other way to it. */
static volatile sig_atomic_t is_interrupted;

static void note_interrupt(int signal_number)
{
    is_interrupted = 1;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool has_content(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && file.st_size > 0;
}

static int wait_for_perf(pid_t perf, const char *path, double duration)
{
    int status = 0;
    bool was_stopped = false;
    /* The clock starts once perf has begun to write. */
    for (double deadline = 0; waitpid(perf, &status, WNOHANG) == 0; nanosleep(&(struct timespec){0, 10000000}, NULL)) {
        if (duration > 0 && deadline == 0 && has_content(path))
            deadline = seconds_now() + duration;
        if (!was_stopped && (is_interrupted || (deadline > 0 && seconds_now() >= deadline)))
            was_stopped = kill(perf, SIGINT) == 0;
    }
    return was_stopped || is_interrupted ? 0 : process_status(status);
}

static bool explain_failure(const struct record_options *options, struct diag *diag)
{
    struct diag unused = {0};
    struct source *setting = source_open("/proc/sys/kernel/perf_event_paranoid", NULL, &unused);
    struct slice level = setting ? source_peek(setting, 16) : SLICE("");
    level = slice_take_line(&level);
    if (geteuid() && level.size && !slice_starts(level, "-"))
        diag_fail(diag,
                  "perf could not record. kernel.perf_event_paranoid is %.*s; `sudo sysctl "
                  "kernel.perf_event_paranoid=1` lets "
                  "you profile your own programs, and -1 allows tracepoints too",
                  SLICE_ARG(level));
    else
        diag_fail(diag,
                  "perf could not record%s. In a container, allow perf_event_open with --cap-add PERFMON; "
                  "kernel.perf_event_paranoid must be at most 2",
                  options->event ? "; see `perf list` for the events" : "");
    source_free(setting);
    diag_free(&unused);
    return false;
}

bool record_run(const struct record_options *options, const string_list *command, struct recorded *recorded,
                struct diag *diag)
{
    static const int stoppers[] = {SIGINT, SIGTERM, SIGHUP};
    if (options->keep) {
        buffer_printf(&recorded->path, "%s%s", strcmp(options->keep, "-") == 0 ? "./" : "", options->keep);
    } else {
        int fd = process_temporary_file(&recorded->path);
        if (fd < 0)
            return diag_fail(diag, "cannot write %s: %s", recorded->path.data, strerror(errno));
        close(fd);
        cleanup_watch(recorded->path.data);
        recorded->is_temporary = true;
    }
    const char *path = buffer_string(&recorded->path);
    struct stat before = {0}, after;
    stat(path, &before);
    struct sigaction catching = {.sa_handler = note_interrupt}, previous[COUNT_OF(stoppers)];
    for (size_t i = 0; i < COUNT_OF(stoppers); i++) {
        sigaction(stoppers[i], &catching, &previous[i]);
        if (stoppers[i] == SIGHUP && previous[i].sa_handler == SIG_IGN) /* nohup's choice stands */
            sigaction(SIGHUP, &previous[i], NULL);
    }
    pid_t perf;
    int error = start_perf(options, command, path, &perf);
    if (!error)
        recorded->status = wait_for_perf(perf, path, options->duration);
    for (size_t i = 0; i < COUNT_OF(stoppers); i++)
        sigaction(stoppers[i], &previous[i], NULL);
    if (error)
        return diag_fail(diag, "cannot start perf: %s", strerror(error));
    bool is_old = before.st_size && stat(path, &after) == 0 && after.st_ino == before.st_ino;
    return (has_content(path) && !is_old) || explain_failure(options, diag);
}

void record_discard(struct recorded *recorded)
{
    if (recorded->is_temporary) {
        unlink(recorded->path.data);
        cleanup_forget(recorded->path.data);
    }
    buffer_free(&recorded->path);
}

void open_in_browser(const char *path, struct diag *diag)
{
    char *absolute = realpath(path, NULL); /* so that it cannot pass for an option or a URL */
    const char *words[] = {process_can_run("xdg-open") ? "xdg-open" : "open", absolute};
    pid_t opener;
    int error = absolute ? process_start(&(string_list){words, COUNT_OF(words)}, -1, &opener) : errno;
    if (error)
        diag_note(diag, "cannot open %s with xdg-open: %s", path, strerror(error));
    free(absolute);
}
