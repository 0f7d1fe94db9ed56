/* A source gives an input's bytes, either from a file or by decoding another source. Only one thread may use it at a
 * time. */
#pragma once

#include "core/diag.h"

#include <stdatomic.h>
#include <sys/types.h>

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"

struct source {
    const char *name;
    struct buffer error; /* why reading stopped, if not at the end */
    struct buffer ahead; /* bytes that were peeked at; the first `ahead_read` of them are used up */
    size_t ahead_read;
    bool ended;

    /* Writes up to `room` bytes and returns how many. Returns 0 at the end, or after source_fail(). */
    size_t (*fill)(struct source *source, char *out, size_t room);
    void (*close)(struct source *source);
    struct source *inner; /* what a decoder decodes */
    void *state;

    int fd;
    atomic_ullong *progress; /* counts the bytes taken from the file; may be NULL */
    uint64_t file_size;      /* 0 unless it is a regular file read from its start */
    uint64_t file_read;
};

/* Makes a source that reads a descriptor without decoding it. The source owns the descriptor, but only borrows
 * `name`. */
struct source *source_of_raw_fd(int fd, const char *name, atomic_ullong *progress);

void source_free(struct source *source);

/* Returns at least the next `size` bytes without consuming them, or fewer if the input ends first. They are valid until
 * the next call on the source. */
struct slice source_peek(struct source *source, size_t size);

/* Consumes `size` of the bytes that source_peek() returned. */
void source_skip(struct source *source, size_t size);

/* Reads `room` bytes, unless the input ends or fails first. */
size_t source_read(struct source *source, char *out, size_t room);

/* Reads up to `room` bytes, without waiting for more once it has some. Gives 0 at the end. */
size_t source_read_some(struct source *source, char *out, size_t room);

/* Records why reading stopped, and returns 0. */
PRINTF_LIKE(2) size_t source_fail(struct source *source, const char *format, ...);

/* Returns true if reading has not failed. Otherwise it puts the cause in `diag`. */
bool source_check(const struct source *source, struct diag *diag);

/* Reads `size` bytes at an offset. Any thread may call this, but the bytes must lie within `file_size`. Returns NULL on
 * success, or else the cause of the failure. */
const char *source_read_at(const struct source *source, uint64_t offset, char *out, size_t size);
