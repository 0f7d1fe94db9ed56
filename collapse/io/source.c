#include "collapse/io/source.h"

#include "core/system.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const char shrank[] = "the file shrank while it was being read";

size_t source_fail(struct source *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!source->error.size)
        buffer_vprintf(&source->error, format, arguments);
    va_end(arguments);
    return 0;
}

bool source_check(const struct source *source, struct diag *diag)
{
    /* The innermost error is reported. If a file cannot be read, its decoder fails too, but only as a result. */
    const struct buffer *error = NULL;
    for (const struct source *layer = source; layer; layer = layer->inner)
        if (layer->error.size)
            error = &layer->error;
    return !error || diag_fail(diag, "%s: %.*s", source->name, (int)error->size, error->data);
}

static size_t fill_from_file(struct source *source, char *out, size_t room)
{
    ssize_t size;
    while ((size = read(source->fd, out, room)) < 0)
        if (errno != EINTR)
            return source_fail(source, "%s", strerror(errno));
    source->file_read += (size_t)size;
    if (source->progress)
        *source->progress += (size_t)size;
    if (!size && source->file_read < source->file_size)
        return source_fail(source, "%s", shrank);
    return (size_t)size;
}

static void close_file(struct source *source)
{
    if (source->fd != STDIN_FILENO)
        close(source->fd);
}

const char *source_read_at(const struct source *source, uint64_t offset, char *out, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(source->fd, out + done, size - done, (off_t)(offset + done));
        if (!got)
            return shrank;
        if (got < 0 && errno != EINTR)
            return strerror(errno);
        done += got > 0 ? (size_t)got : 0;
    }
    if (source->progress)
        *source->progress += size;
    return NULL;
}

struct source *source_of_raw_fd(int fd, const char *name, atomic_ullong *progress)
{
    struct source *source = NEW(struct source);
    *source =
        (struct source){.name = name, .fill = fill_from_file, .close = close_file, .fd = fd, .progress = progress};
    struct stat file = {0};
    fstat(fd, &file);
    /* Files in /proc and /sys report a size that is not their real one. They can be told by taking up no blocks. */
    if (S_ISREG(file.st_mode) && file.st_blocks && lseek(fd, 0, SEEK_CUR) == 0)
        source->file_size = (uint64_t)file.st_size;
    if (S_ISFIFO(file.st_mode))
        system_widen_pipe(fd);
    return source;
}

void source_free(struct source *source)
{
    while (source) {
        struct source *inner = source->inner;
        if (source->close)
            source->close(source);
        buffer_free(&source->error);
        buffer_free(&source->ahead);
        free(source);
        source = inner;
    }
}

static size_t fill(struct source *source, char *out, size_t room)
{
    size_t size = source->ended ? 0 : source->fill(source, out, room);
    source->ended = !size || source->error.size;
    return size;
}

struct slice source_peek(struct source *source, size_t size)
{
    struct buffer *ahead = &source->ahead;
    if (ahead->size - source->ahead_read < size && !source->ended) {
        buffer_drop_front(ahead, source->ahead_read);
        source->ahead_read = 0;
        while (ahead->size < size && !source->ended) {
            size_t room = MAX(MIN(size - ahead->size, ahead->size), (size_t)64 << 10);
            size_t filled = fill(source, buffer_room(ahead, room), room);
            ahead->size += filled;
        }
    }
    return slice_from(buffer_slice(ahead), source->ahead_read);
}

void source_skip(struct source *source, size_t size)
{
    source->ahead_read += size;
}

size_t source_read_some(struct source *source, char *out, size_t room)
{
    struct slice peeked = slice_first(source_peek(source, 0), room);
    if (!peeked.size)
        return fill(source, out, room);
    memcpy(out, peeked.data, peeked.size);
    source_skip(source, peeked.size);
    return peeked.size;
}

size_t source_read(struct source *source, char *out, size_t room)
{
    size_t done = 0;
    for (size_t size = 1; size && done < room; done += size)
        size = source_read_some(source, out + done, room - done);
    return done;
}
