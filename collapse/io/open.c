#include "collapse/io/open.h"

#include "collapse/io/decoders.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct source *source_of_fd(int fd, const char *name, atomic_ullong *progress)
{
    return decoders_apply(source_of_raw_fd(fd, name, progress));
}

const char *source_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

struct source *source_open(const char *path, atomic_ullong *progress, struct diag *diag)
{
    if (strcmp(path, "-") == 0)
        return source_of_fd(STDIN_FILENO, source_name(path), progress);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0)
        return source_of_fd(fd, path, progress);
    diag_fail(diag, "%s: %s", path, strerror(errno));
    return NULL;
}
