#include "core/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): POSIX has it in no header

/* Returns 0 or an errno value. It destroys `actions` in either case. */
static int spawn(const string_list *arguments, posix_spawn_file_actions_t *actions, short flags, pid_t *pid)
{
    char **argv = NEW_ARRAY(char *, arguments->count + 1);
    memcpy(argv, arguments->items, arguments->count * sizeof *argv);
    /* output_open() ignores SIGXFSZ, and a child would inherit that. */
    posix_spawnattr_t attributes;
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, (short)(flags | POSIX_SPAWN_SETSIGDEF));
    int error = posix_spawnp(pid, arguments->items[0], actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(actions);
    free(argv);
    return error;
}

int process_start(const string_list *arguments, int output_fd, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output_fd >= 0)
        posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    return spawn(arguments, &actions, 0, pid);
}

int process_start_helper(const string_list *arguments, int output_fd, int error_fd, int extra_fd, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, error_fd, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, extra_fd, PROCESS_EXTRA_FD);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    return spawn(arguments, &actions, POSIX_SPAWN_SETPGROUP, pid);
}

int process_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int process_wait(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return process_status(status);
}

bool process_can_run(const char *name)
{
    if (strchr(name, '/'))
        return access(name, X_OK) == 0;
    const char *folders = getenv("PATH");
    struct buffer path = {0};
    bool found = false;
    for (struct slice rest = slice_of(folders ? folders : "/usr/bin:/bin"); rest.size && !found;) {
        struct slice folder = slice_take_until(&rest, ':');
        buffer_set(&path, folder.size ? folder : SLICE("."));
        buffer_printf(&path, "/%s", name);
        found = access(buffer_string(&path), X_OK) == 0;
    }
    buffer_free(&path);
    return found;
}

int process_temporary_file(struct buffer *path)
{
    const char *folder = getenv("TMPDIR");
    buffer_printf(path, "%s/flashover-XXXXXX", folder && *folder ? folder : "/tmp");
    return mkostemp(buffer_string(path), O_CLOEXEC);
}
