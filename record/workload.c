#include "record/workload.h"

#include "core/process.h"
#include "record/procfs.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_MS = 5000, KILL_ROUND_MS = 100, KILL_ROUNDS = 10 };

#ifdef __linux__
#include <sys/prctl.h>

static bool adopt_orphans(void)
{
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0;
}

/* Asks the kernel to send SIGSTOP to a process when the write end of a pipe is closed. The process's own exec closes
 * that end, so it stops just as it becomes the new program, and none of our code can get into the profile. Unlike
 * ptrace, this is allowed in containers and under debuggers. */
static bool stop_when_closed(int read_fd, pid_t pid)
{
    return fcntl(read_fd, F_SETOWN, pid) == 0 && fcntl(read_fd, F_SETSIG, SIGSTOP) == 0 &&
           fcntl(read_fd, F_SETFL, O_ASYNC) == 0;
}
#else
static bool adopt_orphans(void)
{
    errno = ENOSYS;
    return false;
}

static bool stop_when_closed(int read_fd, pid_t pid)
{
    return false;
}
#endif

static void send_number(int fd, int number)
{
    send(fd, &number, sizeof number, MSG_NOSIGNAL);
}

/* False at the end. */
static bool receive_number(int fd, int *number)
{
    ssize_t size;
    while ((size = recv(fd, number, sizeof *number, MSG_WAITALL)) < 0 && errno == EINTR)
        continue;
    return size == sizeof *number;
}

struct launch {
    char **argv;
    int output_fd;
    sigset_t signal_mask;
};

static _Noreturn void become_command(const struct launch *launch, int keeper_fd)
{
    int go;
    if (receive_number(keeper_fd, &go)) {
        signal(SIGXFSZ, SIG_DFL); /* this program ignores it, and the command would inherit that */
        sigprocmask(SIG_SETMASK, &launch->signal_mask, NULL);
        dup2(launch->output_fd, STDOUT_FILENO);
        execvp(launch->argv[0], launch->argv);
        send_number(keeper_fd, errno);
    }
    _exit(127);
}

/* Starts the command, stopped, and returns its process id or a negated errno value. This runs in the keeper, so the
 * descriptors that it leaves open are closed when the keeper exits. */
static int start_held(const struct launch *launch)
{
    int trigger[2], talk[2], error, status;
    if (!adopt_orphans() || pipe2(trigger, O_CLOEXEC) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, talk) != 0)
        return -errno;
    pid_t pid = fork();
    if (!pid) {
        close(talk[0]);
        become_command(launch, talk[1]);
    }
    if (pid < 0 || !stop_when_closed(trigger[0], pid))
        return -errno;
    close(trigger[1]);
    close(talk[1]);
    send_number(talk[0], 0);
    if (waitpid(pid, &status, WUNTRACED) == pid && WIFSTOPPED(status))
        return pid;
    return receive_number(talk[0], &error) ? -error : -EINTR;
}

/* Returns the processor time of all the keeper's descendants. The kernel counts only those that have ended, so this is
 * -1 if any is still running. */
static int descendants_cpu_ms(void)
{
    struct rusage usage;
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0 || getrusage(RUSAGE_CHILDREN, &usage) != 0)
        return -1;
    int64_t total = ((int64_t)usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 +
                    (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
    return total <= INT32_MAX ? (int)total : -1;
}

/* The keeper's whole life. It sends the command's process id to `news_fd`, and later its exit status and processor
 * time. It exits when no descendant is left. */
static _Noreturn void become_keeper(struct launch *launch, int news_fd)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &launch->signal_mask);
    int command = start_held(launch), status;
    send_number(news_fd, command);
    for (pid_t ended; command > 0 && (ended = wait(&status)) > 0;) {
        if (ended == command) {
            send_number(news_fd, process_status(status));
            send_number(news_fd, descendants_cpu_ms());
        }
    }
    _exit(0);
}

static void dismiss_keeper(struct workload *workload)
{
    if (workload->keeper > 0) {
        kill(workload->keeper, SIGKILL);
        process_wait(workload->keeper);
    }
    close(workload->news_fd);
}

bool workload_start(struct workload *workload, const string_list *command, int output_fd, struct diag *diag)
{
    const char *name = command->items[0];
    int news[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, news) != 0)
        return diag_fail(diag, "cannot run %s: %s", name, strerror(errno));
    struct launch launch = {NEW_ARRAY(char *, command->count + 1), output_fd};
    memcpy(launch.argv, command->items, command->count * sizeof *launch.argv);
    signal(SIGCHLD, SIG_DFL); /* if we inherited it as ignored, wait() would give no status */
    *workload = (struct workload){.keeper = fork(), .news_fd = news[0], .cpu_ms = -1};
    if (!workload->keeper)
        become_keeper(&launch, news[1]);
    int outcome = workload->keeper < 0 ? -errno : -EINTR;
    close(news[1]);
    free(launch.argv);
    if (receive_number(workload->news_fd, &outcome) && outcome > 0) {
        workload->pid = outcome;
        return true;
    }
    dismiss_keeper(workload);
    return outcome == -ENOENT ? diag_fail(diag, "%s: there is no such command", name)
                              : diag_fail(diag, "cannot run %s: %s", name, strerror(-outcome));
}

void workload_release(const struct workload *workload)
{
    kill(workload->pid, SIGCONT);
}

/* False at the end. */
static bool receive_outcome(struct workload *workload, int *status)
{
    return receive_number(workload->news_fd, status) && receive_number(workload->news_fd, &workload->cpu_ms);
}

int workload_wait(struct workload *workload)
{
    int status = EXIT_FAILED;
    receive_outcome(workload, &status);
    dismiss_keeper(workload);
    return status;
}

/* Waits for the keeper to exit, which shows that all its descendants are gone. Returns false if it stays silent for
 * this long. */
static bool await_keeper(struct workload *workload, int milliseconds)
{
    int status;
    while (poll(&(struct pollfd){workload->news_fd, POLLIN}, 1, milliseconds) > 0)
        if (!receive_outcome(workload, &status))
            return true;
    return false;
}

void workload_end(struct workload *workload)
{
    procfs_signal_descendants(workload->keeper, SIGTERM);
    bool are_gone = await_keeper(workload, GRACE_MS);
    /* A process may start another just before it is killed, so this takes several rounds. */
    for (int round = 0; !are_gone && round < KILL_ROUNDS; round++) {
        procfs_signal_descendants(workload->keeper, SIGKILL);
        are_gone = await_keeper(workload, KILL_ROUND_MS);
    }
    dismiss_keeper(workload);
}

void workload_cancel(struct workload *workload)
{
    kill(workload->pid, SIGKILL);
    workload_wait(workload);
}
