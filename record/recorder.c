#include "record/recorder.h"

#include "record/advice.h"
#include "record/perf_process.h"
#include "record/procfs.h"
#include "record/workload.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* How often the watcher looks for an interrupt, and has perf pass on its samples. */
enum { TICK_MS = 50 };

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

struct recorder {
    const struct record_options *options;
    struct workload workload; /* unused with --attach */
    struct perf_process perf;
    pthread_t watcher;
    bool has_timed_out;
    struct sigaction previous[COUNT_OF(interrupts)];
};

/* Global, because a signal handler has no other way to it. */
static atomic_bool is_interrupted;

static void note_interrupt(int signal_number)
{
    is_interrupted = true;
}

static void catch_interrupts(struct recorder *recorder)
{
    const struct sigaction catching = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        sigaction(interrupts[i], NULL, &recorder->previous[i]);
        if (interrupts[i] != SIGHUP || recorder->previous[i].sa_handler != SIG_IGN) /* nohup's choice stands */
            sigaction(interrupts[i], &catching, NULL);
    }
}

static void recorder_free(struct recorder *recorder)
{
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        sigaction(interrupts[i], &recorder->previous[i], NULL);
    free(recorder);
}

static double milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool is_gone(unsigned pid)
{
    return kill((pid_t)pid, 0) != 0 && errno == ESRCH;
}

/* Lets the command go, and stops perf when the program ends, time is up or the user interrupts. */
static void *watch(void *argument)
{
    struct recorder *recorder = argument;
    const struct record_options *options = recorder->options;
    struct perf_process *perf = &recorder->perf;
    if (options->record)
        workload_release(&recorder->workload);
    double deadline = options->duration > 0 ? milliseconds_now() + options->duration * 1e3 : INFINITY;
    for (bool has_ended = false; !has_ended && !is_interrupted && !recorder->has_timed_out;) {
        struct pollfd ready[] = {{perf->messages_fd, POLLIN},
                                 {options->record ? recorder->workload.news_fd : -1, POLLIN}};
        double left = deadline - milliseconds_now();
        poll(ready, COUNT_OF(ready), (int)ceil(fmax(0, fmin(left, TICK_MS))));
        if (ready[0].revents)
            perf_process_listen(perf);
        perf_process_nudge(perf);
        has_ended = options->record ? ready[1].revents != 0 : perf->messages_fd < 0 || is_gone(options->attach);
        recorder->has_timed_out = !has_ended && milliseconds_now() >= deadline;
    }
    perf_process_stop(perf);
    return NULL;
}

struct buffer recorder_subject(const struct record_options *options, const string_list *command)
{
    struct buffer name = {0};
    if (options->attach) {
        name = procfs_read("%u/comm", options->attach);
        name.size = slice_trim_right(buffer_slice(&name)).size;
    } else {
        buffer_add(&name, slice_basename(slice_of(command->items[0])));
    }
    return name;
}

static bool start_recording(struct recorder *recorder, pid_t target, struct diag *diag)
{
    if (!perf_process_start(&recorder->perf, recorder->options, target, diag))
        return false;
    if (!recorder->perf.demands.kernel_stacks)
        advise_on_kernel_events(recorder->options, diag);
    int error = is_interrupted ? EINTR : pthread_create(&recorder->watcher, NULL, watch, recorder);
    if (!error)
        return true;
    diag_fail(diag, "the recording did not begin: %s", strerror(error));
    perf_process_stop(&recorder->perf);
    perf_process_finish(&recorder->perf, diag);
    return false;
}

struct recorder *recorder_start(const struct record_options *options, const string_list *command, int output_fd,
                                struct diag *diag)
{
    struct recorder *recorder = NEW(struct recorder);
    recorder->options = options;
    catch_interrupts(recorder);
    if (options->attach) {
        if (is_gone(options->attach))
            diag_fail(diag, "there is no process %u", options->attach);
        else if (start_recording(recorder, (pid_t)options->attach, diag))
            return recorder;
    } else if (workload_start(&recorder->workload, command, output_fd, diag)) {
        if (start_recording(recorder, recorder->workload.pid, diag))
            return recorder;
        workload_cancel(&recorder->workload);
    }
    recorder_free(recorder);
    return NULL;
}

size_t recorder_read(struct recorder *recorder, char *out, size_t room)
{
    return relay_read(recorder->perf.output, out, room);
}

int recorder_finish(struct recorder *recorder, struct diag *diag)
{
    /* perf is still running only if the reader gave up. What it has yet to write must not hold it up. */
    perf_process_stop(&recorder->perf);
    relay_free(recorder->perf.output);
    recorder->perf.output = NULL;
    pthread_join(recorder->watcher, NULL);
    perf_process_finish(&recorder->perf, diag);
    /* The command is ended only now, so that the reader could reach its files through /proc until the last sample. */
    int status = 0;
    if (recorder->options->record && (is_interrupted || recorder->has_timed_out))
        workload_end(&recorder->workload);
    else if (recorder->options->record)
        status = workload_wait(&recorder->workload);
    recorder_free(recorder);
    return status;
}
