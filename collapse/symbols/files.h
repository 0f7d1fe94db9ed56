/* Opening the files that a recording names, and telling which file is which. */
#pragma once

#include "collapse/io/source.h"
#include "collapse/symbols/build_id.h"

#include <libelf.h>
#include <sys/stat.h>
#include <time.h>

/* The kernel stamps files by a clock that advances only at each tick, so a file's times can be this much too early. */
enum { FILE_TIME_STEP_NS = 20000000 };

static inline int64_t nanoseconds_of(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

int64_t nanoseconds_now(clockid_t clock);

/* These open a file for reading and return its descriptor. They return -1 for anything but a regular file, because a
 * profile could name a FIFO or a device. */
int file_open_regular(int folder, const char *path);
PRINTF_LIKE(1) int file_open(const char *format, ...);

/* These take ownership of the descriptor, and return NULL if it is -1. With `copies`, the file is read into memory
 * instead of mapped, so later changes to it do no harm. */
struct source *file_as_text(int fd);
Elf *file_as_elf(int fd, bool copies);

/* Closes the descriptor unless it is -1, and sets it to -1. */
void file_close(int *fd);

struct build_id elf_build_id(Elf *elf);

/* These return `elf` if it passes the check. Otherwise they close it and return NULL. */
Elf *elf_if_built_as(Elf *elf, const struct build_id *wanted);
Elf *elf_if_checksum_is(Elf *elf, uint32_t checksum);

/* How the kernel identifies a file in the record of a mapping. */
struct file_identity {
    uint32_t major, minor;
    uint64_t inode;      /* 0 if not known */
    uint64_t generation; /* tells apart the files that have had one inode number; 0 if not known */
};

/* Whether an open file is the one that the kernel identified in this way. False if the inode is not known. */
bool file_has_identity(int fd, const struct file_identity *identity);
