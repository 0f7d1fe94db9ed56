#include "core/output_file.h"

#include "core/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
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

/* Follows links to the file that writing to `path` would reach. Unlike for realpath(), that file need not exist. */
static char *path_behind_links(const char *path)
{
    enum { MAX_LINKS = 40 };
    struct buffer reached = {0};
    buffer_add_text(&reached, path);
    char link[PATH_MAX];
    for (int links = 0; links <= MAX_LINKS; links++) {
        ssize_t size = readlink(buffer_string(&reached), link, sizeof link);
        if (size <= 0)
            return reached.data;
        /* A relative link starts from the folder that holds it. */
        reached.size = link[0] == '/' ? 0 : reached.size - slice_basename(buffer_slice(&reached)).size;
        buffer_add(&reached, (struct slice){link, (size_t)size});
    }
    buffer_free(&reached);
    errno = ELOOP;
    return NULL;
}

/* Only root may give a file away. Others can still keep its group, if they belong to it. */
static bool keep_owner(int fd, const struct stat *existing)
{
    return fchown(fd, existing->st_uid, existing->st_gid) == 0 || fchown(fd, (uid_t)-1, existing->st_gid) == 0;
}

static int open_temporary(struct output *output, const char *path, const struct stat *existing)
{
    if (existing && access(path, W_OK) != 0)
        return -1;
    /* A link stays a link: the file behind it is what gets replaced. */
    output->target = path_behind_links(path);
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
    if (existing)
        keep_owner(fd, existing);
    fchmod(fd, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    return fd;
}

bool output_open(struct output *output, const char *path, struct diag *diag)
{
    *output = (struct output){.fd = STDOUT_FILENO, .name = "standard output"};
    signal(SIGXFSZ, SIG_IGN); /* a size limit then fails the write, like a full disk */
    if (is_standard_output(path))
        return true;
    output->name = path;
    struct stat file;
    if (stat(path, &file) != 0)
        output->fd = errno == ENOENT ? open_temporary(output, path, NULL) : -1;
    else if ((output->fd = standard_stream_for(&file)) < 0)
        output->fd = S_ISREG(file.st_mode) ? open_temporary(output, path, &file) : open(path, O_WRONLY | O_CLOEXEC);
    if (output->fd >= 0)
        return true;
    diag_fail(diag, "cannot write %s: %s", path, strerror(errno));
    output_abandon(output);
    return false;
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
    bool failed = error && error != EPIPE; /* it is no error if a reader such as head stops early */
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
