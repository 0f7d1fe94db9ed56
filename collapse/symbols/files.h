/* Opening the files that a recording names, and telling which file is which. */
#pragma once

#include "collapse/io/source.h"
#include "collapse/symbols/build_id.h"

#include <libelf.h>
#include <sys/stat.h>
#include <time.h>

/* A file's times come from a clock that lags by up to a tick, so they can be this much too early. */
enum { FILE_TIME_STEP_NS = 20000000 };

static inline int64_t nanoseconds_of(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

int64_t nanoseconds_now(clockid_t clock);

/* A descriptor, or -1 unless the path leads to a regular file: a profile could name a FIFO or a device. */
int file_open_regular(int folder, const char *path);
PRINTF_LIKE(1) int file_open(const char *format, ...);

/* These take over the descriptor, and give NULL for -1. A file that is copied may change afterwards without harm. */
struct source *file_as_text(int fd);
Elf *file_as_elf(int fd, bool copies);

void file_close(int *fd);

struct build_id elf_build_id(Elf *elf);

/* These give the file back, or close it. */
Elf *elf_if_built_as(Elf *elf, const struct build_id *wanted);
Elf *elf_if_checksum_is(Elf *elf, uint32_t checksum);

/* A file as the kernel names it in a mapping's record. */
struct file_identity {
    uint32_t major, minor;
    uint64_t inode;      /* 0 if not known */
    uint64_t generation; /* tells apart the files that have had one inode number; 0 if not known */
};

bool file_has_identity(int fd, const struct file_identity *identity);
