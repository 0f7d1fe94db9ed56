/* An input's bytes, from a file or from a decoder of another source. One thread at a time. */
#pragma once

#include "core/diag.h"

#include <stdatomic.h>
#include <sys/types.h>

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"

struct source {
    const char *name;
    struct buffer error; /* why reading stopped, if not at the end */
    struct buffer ahead; /* peeked at, and not yet read from `ahead_read` on */
    size_t ahead_read;
    bool ended;

    /* Gives some bytes, or 0 at the end or after source_fail(). */
    size_t (*fill)(struct source *source, char *out, size_t room);
    void (*close)(struct source *source);
    struct source *inner; /* what a decoder decodes */
    void *state;

    int fd;
    atomic_ullong *progress; /* counts the bytes taken from the file; may be NULL */
    uint64_t file_size;      /* 0 unless it is a regular file read from its start */
    uint64_t file_read;
};

/* The bytes as they are. Takes over the descriptor. */
struct source *source_of_raw_fd(int fd, const char *name, atomic_ullong *progress);

void source_free(struct source *source);

/* At least `size` of the coming bytes, unless the input ends first. Good until the next call on the source. */
struct slice source_peek(struct source *source, size_t size);

/* Passes over bytes that were peeked at. */
void source_skip(struct source *source, size_t size);

/* Reads `room` bytes, unless the input ends or fails first. */
size_t source_read(struct source *source, char *out, size_t room);

/* Reads up to `room` bytes, without waiting for more once it has some. Gives 0 at the end. */
size_t source_read_some(struct source *source, char *out, size_t room);

/* Records why reading stopped, and returns 0. */
PRINTF_LIKE(2) size_t source_fail(struct source *source, const char *format, ...);

/* Reports the failure, if there was one. */
bool source_check(const struct source *source, struct diag *diag);

/* For a source with a file size: reads within that size, from any thread. NULL, or why it could not. */
const char *source_read_at(const struct source *source, uint64_t offset, char *out, size_t size);
