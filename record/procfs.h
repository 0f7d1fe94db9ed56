/* What /proc says of the system and its processes. */
#pragma once

#include "core/buffer.h"

#include <sys/types.h>

/* Returns the first 1024 bytes of a file whose path is relative to /proc, or nothing if it cannot be read. The caller
 * frees the buffer. */
PRINTF_LIKE(1) struct buffer procfs_read(const char *format, ...);

/* Sends a signal to a process's children, to theirs, and so on. */
void procfs_signal_descendants(pid_t ancestor, int signal_number);
