#include "record/perf_process.h"

#include "core/process.h"
#include "core/wall_recording.h"
#include "record/advice.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { MOST_MESSAGE_BYTES = 64 << 10 };

/* Our end and perf's, of each connection. */
enum { OURS, PERFS };

static void send_order(const struct perf_process *perf, const char *order)
{
    send(perf->control_fd, order, strlen(order), MSG_NOSIGNAL | MSG_DONTWAIT);
}

double milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Turns off whole stacks when switches come too fast. They are never turned on again, since that could lose more
 * records. */
static void watch_switches(void *context, struct slice bytes)
{
    struct perf_process *perf = context;
    if (!perf->has_shortened_stacks && switch_meter_add(&perf->meter, bytes, milliseconds_now())) {
        switch_meter_turn_off(&perf->meter, perf->pid);
        send_order(perf, "disable " WHOLE_SWITCH_EVENT "\n");
        perf->has_shortened_stacks = true;
    }
}

/* Gives 0 or an errno value. Either way, reap() must follow. */
static int launch(struct perf_process *perf, const struct record_options *options, pid_t target)
{
    int output[2] = {-1, -1}, messages[2] = {-1, -1}, control[2] = {-1, -1};
    string_list words = {0};
    perf_line_build(options, &perf->demands, target, &words);
    relay_observer *observe = perf_can_shorten_stacks(options, &perf->demands) ? watch_switches : NULL;
    pid_t pid = 0;
    int error = 0;
    if (pipe2(output, O_CLOEXEC) != 0 || pipe2(messages, O_CLOEXEC) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) != 0)
        error = errno;
    perf->control_fd = control[OURS];
    perf->meter = (struct switch_meter){0};
    if (!error && !(perf->output = relay_new(output[OURS], observe, perf)))
        error = EAGAIN;
    if (!error)
        error = process_start_helper(&words, output[PERFS], messages[PERFS], control[PERFS], &pid);
    perf->pid = pid;
    close(output[PERFS]);
    close(messages[PERFS]);
    close(control[PERFS]);
    perf->messages_fd = messages[OURS];
    perf->messages.size = 0;
    VEC_EACH(word, words)
        free((char *)*word);
    free(words.items);
    return error;
}

void perf_process_listen(struct perf_process *perf)
{
    char text[4096];
    ssize_t size = read(perf->messages_fd, text, sizeof text);
    if (size > 0 && perf->messages.size < MOST_MESSAGE_BYTES)
        buffer_add(&perf->messages, (struct slice){text, (size_t)size});
    if (!size || (size < 0 && errno != EINTR)) {
        close(perf->messages_fd);
        perf->messages_fd = -1;
    }
}

/* perf answers an order only once its events are open and running. False if it ends instead. */
static bool await_recording(struct perf_process *perf)
{
    send_order(perf, "enable\n");
    while (perf->messages_fd >= 0) {
        struct pollfd ready[] = {{perf->control_fd, POLLIN}, {perf->messages_fd, POLLIN}};
        char answer[8];
        poll(ready, COUNT_OF(ready), -1);
        if (ready[0].revents)
            return recv(perf->control_fd, answer, sizeof answer, 0) > 0;
        if (ready[1].revents)
            perf_process_listen(perf);
    }
    return false;
}

/* Waits for perf to exit and returns its status. Frees everything but `messages`. */
static int reap(struct perf_process *perf)
{
    relay_free(perf->output);
    while (perf->messages_fd >= 0)
        perf_process_listen(perf);
    close(perf->control_fd);
    buffer_free(&perf->meter.switch_event);
    int status = perf->pid ? process_wait(perf->pid) : 0;
    perf->output = NULL;
    perf->pid = 0;
    return status;
}

bool perf_process_start(struct perf_process *perf, const struct record_options *options, pid_t target,
                        struct diag *diag)
{
    *perf = (struct perf_process){.demands = perf_demands_first()};
    int error, status;
    do {
        error = launch(perf, options, target);
        if (!error && await_recording(perf))
            return true;
        status = reap(perf);
    } while (!error && perf_demands_lower(&perf->demands, buffer_slice(&perf->messages)));
    if (error == ENOENT)
        diag_fail(diag, "recording takes perf, which is not on PATH; on Debian, install linux-perf");
    else if (error)
        diag_fail(diag, "cannot start perf: %s", strerror(error));
    else
        advise_on_start(options, buffer_slice(&perf->messages), status, diag);
    buffer_free(&perf->messages);
    return false;
}

void perf_process_flush(const struct perf_process *perf)
{
    char answers[256];
    recv(perf->control_fd, answers, sizeof answers, MSG_DONTWAIT);
    send_order(perf, "ping\n");
}

void perf_process_stop(const struct perf_process *perf)
{
    kill(perf->pid, SIGINT);
}

bool perf_process_finish(struct perf_process *perf, struct diag *diag)
{
    int status = reap(perf);
    bool ok =
        /* When stopped by SIGINT, perf writes everything out and then ends by that signal, which is a success. */
        !status || status == 128 + SIGINT;
    if (!ok)
        advise_on_breakdown(buffer_slice(&perf->messages), status, diag);
    else if (perf->has_shortened_stacks)
        diag_note(diag,
                  "whole stacks could not keep up with the switches, so from then on a wait has only the callers in "
                  "the last %d bytes of its stack. With frame pointers, `--call-graph fp` keeps them all",
                  SHORT_STACK_BYTES);
    buffer_free(&perf->messages);
    return ok;
}
