#include "record/recorder.h"

#include "core/wall_recording.h"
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

/* How often the watcher looks for an interrupt, and has perf pass on its samples. */
enum { TICK_MS = 50 };

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

struct recorder {
    const struct record_options *options;
    struct workload workload; /* unused with --attach */
    struct perf_process perf;
    pthread_t watcher;
    bool has_timed_out;
    double elapsed_ms;

    /* With --wall, we insert records of when the recording began and ended; see struct time_record. Both times are by
     * perf's clock, and are 0 if there is no record to insert. */
    uint64_t start_ns;
    _Atomic uint64_t end_ns;
    size_t header_left; /* bytes of perf's header still to pass on; the first record goes after them */
    struct time_record added;
    struct slice unread; /* the part of `added` that is still to be passed on */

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

static bool is_gone(unsigned pid)
{
    return kill((pid_t)pid, 0) != 0 && errno == ESRCH;
}

/* The watcher's thread. It lets the command start, and stops perf when the program ends, time is up or the user
 * interrupts. */
static void *watch(void *argument)
{
    struct recorder *recorder = argument;
    const struct record_options *options = recorder->options;
    struct perf_process *perf = &recorder->perf;
    if (options->record)
        workload_release(&recorder->workload);
    double start = milliseconds_now(), deadline = options->duration > 0 ? start + options->duration * 1e3 : INFINITY;
    for (bool has_ended = false; !has_ended && !is_interrupted && !recorder->has_timed_out;) {
        struct pollfd ready[] = {{perf->messages_fd, POLLIN},
                                 {options->record ? recorder->workload.news_fd : -1, POLLIN}};
        double left = deadline - milliseconds_now();
        poll(ready, COUNT_OF(ready), (int)ceil(fmax(0, fmin(left, TICK_MS))));
        if (ready[0].revents)
            perf_process_listen(perf);
        perf_process_flush(perf);
        has_ended = options->record ? ready[1].revents != 0 : perf->messages_fd < 0 || is_gone(options->attach);
        recorder->has_timed_out = !has_ended && milliseconds_now() >= deadline;
    }
    recorder->elapsed_ms = milliseconds_now() - start;
    recorder->end_ns = options->wall ? perf_clock_now() : 0;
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
    /* Only --attach needs a start time. A command that we start has a first record of its own to mark that. */
    recorder->start_ns = recorder->options->wall && recorder->options->attach ? perf_clock_now() : 0;
    recorder->header_left = PIPE_FORM_HEADER_SIZE;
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

static void add_time(struct recorder *recorder, uint64_t time_ns)
{
    recorder->added = perf_time_record(time_ns);
    recorder->unread = (struct slice){(const char *)&recorder->added, time_ns ? sizeof recorder->added : 0};
}

size_t recorder_read(struct recorder *recorder, char *out, size_t room)
{
    if (!recorder->unread.size) {
        size_t size =
            relay_read(recorder->perf.output, out, recorder->header_left ? MIN(room, recorder->header_left) : room);
        if (recorder->header_left && !(recorder->header_left -= size))
            add_time(recorder, recorder->start_ns);
        if (size || recorder->header_left)
            return size;
        add_time(recorder, atomic_exchange(&recorder->end_ns, 0));
    }
    struct slice part = slice_first(recorder->unread, room);
    memcpy(out, part.data, part.size);
    recorder->unread = slice_from(recorder->unread, part.size);
    return part.size;
}

int recorder_finish(struct recorder *recorder, struct diag *diag)
{
    /* perf is still running here only if the reader gave up. The rest of its output is read and discarded, so that it
     * cannot block on a full pipe. */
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
    if (recorder->options->record)
        advise_on_waiting(recorder->options, recorder->elapsed_ms, recorder->workload.cpu_ms, diag);
    recorder_free(recorder);
    return status;
}
