#include "core/output.h"

#include "core/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool is_same_file(const char *input_path, const char *output_path)
{
    struct stat input, output;
    return (strcmp(input_path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(input_path, &input)) == 0 &&
           stat(output_path, &output) == 0 && S_ISREG(output.st_mode) && same_inode(&input, &output);
}

/* /dev/stdout may lead to a file that the shell appends to, which must not be replaced. */
static int standard_stream_for(const struct stat *file)
{
    struct stat stream;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &stream) == 0 && same_inode(file, &stream))
            return fd;
    return -1;
}

static int open_temporary(struct output *output, const char *path, const struct stat *existing)
{
    if (existing && access(path, W_OK) != 0)
        return -1;
    /* A link stays a link: the file behind it is what gets replaced. */
    output->target = existing ? realpath(path, NULL) : strdup(path);
    if (!output->target)
        return -1;
    struct slice target = slice_of(output->target), name = slice_basename(target);
    buffer_add(&output->temporary, slice_between(target.data, name.data));
    buffer_printf(&output->temporary, ".%.*s.XXXXXX", SLICE_ARG(name));
    int fd = mkostemp(buffer_string(&output->temporary), O_CLOEXEC);
    if (fd < 0) {
        output->temporary.size = 0;
        return -1;
    }
    cleanup_watch(output->temporary.data);
    mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    return fd;
}

bool output_open(struct output *output, const char *path, struct diag *diag)
{
    *output = (struct output){.fd = STDOUT_FILENO, .name = "standard output"};
    signal(SIGXFSZ, SIG_IGN); /* a size limit then fails the write, like a full disk */
    if (!path || strcmp(path, "-") == 0)
        return true;
    output->name = path;
    struct stat file;
    if (stat(path, &file) != 0)
        output->fd = open_temporary(output, path, NULL);
    else if ((output->fd = standard_stream_for(&file)) < 0)
        output->fd = S_ISREG(file.st_mode) ? open_temporary(output, path, &file) : open(path, O_WRONLY | O_CLOEXEC);
    if (output->fd >= 0)
        return true;
    diag_fail(diag, "cannot write %s: %s", path, strerror(errno));
    output_abandon(output);
    return false;
}

void output_flush(struct output *output)
{
    struct slice rest = buffer_slice(&output->text);
    while (rest.size && !output->write_error) {
        ssize_t written = write(output->fd, rest.data, rest.size);
        if (written >= 0)
            rest = slice_from(rest, (size_t)written);
        else if (errno != EINTR)
            output->write_error = errno;
    }
    output->text.size = 0;
}

bool output_commit(struct output *output, struct diag *diag)
{
    output_flush(output);
    int error = output->write_error;
    if (output->fd > STDERR_FILENO && close(output->fd) != 0 && !error)
        error = errno;
    output->fd = -1;
    if (!error && output->temporary.size && rename(output->temporary.data, output->target) != 0)
        error = errno;
    bool failed = error && error != EPIPE; /* a reader that has seen enough is no fault */
    if (failed)
        diag_fail(diag, "cannot write %s: %s", output->name, strerror(error));
    output_abandon(output);
    return !failed;
}

void output_abandon(struct output *output)
{
    if (output->fd > STDERR_FILENO)
        close(output->fd);
    if (output->temporary.size) {
        unlink(output->temporary.data);
        cleanup_forget(output->temporary.data);
    }
    buffer_free(&output->temporary);
    buffer_free(&output->text);
    free(output->target);
    *output = (struct output){.fd = -1};
}
