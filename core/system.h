/* What differs between operating systems and processors. Calls that POSIX lacks belong here, unless they are only for
 * working with Linux's perf. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The processors that this process may use, given its affinity and its container's quota. */
unsigned system_processors(void);

/* The columns of the terminal at this descriptor, or 0 if it is not a terminal. */
unsigned system_terminal_width(int fd);

/* Lets a pipe hold more, so that its two ends wake each other less often. */
void system_widen_pipe(int fd);

/* Fills `places` with pointers to the newlines from `*start` on, moves `*start` past what it searched, and returns how
 * many it found. It may stop before `end`, but returns 0 only if no newline is left. `room` is the length of `places`,
 * and must be at least 128. */
size_t system_find_newlines(const char **start, const char *end, const char **places, size_t room);
