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

static size_t fill_from_bytes(struct source *source, char *out, size_t room)
{
    struct slice *rest = source->state, next = slice_first(*rest, room);
    if (next.size)
        memcpy(out, next.data, next.size);
    *rest = slice_from(*rest, next.size);
    return next.size;
}

static void close_bytes(struct source *source)
{
    free(source->state);
}

struct source *source_of_bytes(struct slice bytes, const char *name)
{
    struct slice *rest = NEW(struct slice);
    struct source *source = NEW(struct source);
    *rest = bytes;
    *source = (struct source){name, .fill = fill_from_bytes, .close = close_bytes, .state = rest, .fd = -1};
    return decoders_apply(source);
}
