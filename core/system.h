/* What differs between operating systems and processors. The only place for calls that POSIX lacks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The processors that this process may use, given its affinity and its container's quota. */
unsigned system_processors(void);

/* The columns of the terminal at this descriptor, or 0 if it is none. */
unsigned system_terminal_width(int fd);

/* Lets a pipe hold more, so that its two ends wake each other less often. */
void system_widen_pipe(int fd);

/* Writes the places of newlines from `*start` on, and moves `*start` past what it searched. It stops at `end` or when
 * `places` is nearly full, and finds none only at `end`. `room` is at least 128. */
size_t system_find_newlines(const char **start, const char *end, const char **places, size_t room);
