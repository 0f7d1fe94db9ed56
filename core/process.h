/* Starting other programs, never through a shell. */
#pragma once

#include "core/options.h"

#include <sys/types.h>

/* Runs the program that the first argument names, found on PATH. `output_fd` becomes its standard output, unless it
 * is -1. Gives 0, or an errno value. */
int process_start(const string_list *arguments, int output_fd, pid_t *pid);

enum { PROCESS_EXTRA_FD = 3 };

/* The same for a program that runs in the background, such as perf. Its standard input is /dev/null, and the terminal's
 * Ctrl-C does not reach it. It inherits `extra_fd` as descriptor PROCESS_EXTRA_FD. */
int process_start_helper(const string_list *arguments, int output_fd, int error_fd, int extra_fd, pid_t *pid);

/* Both return a status as a shell reports it: the exit status, or 128 plus the number of the signal. */
int process_status(int wait_status);
int process_wait(pid_t pid);

/* Whether a name leads to something that can be run. */
bool process_can_run(const char *name);

/* Makes a private, empty file in the temporary folder, and puts its name in `path`. Returns its descriptor, or -1. The
 * caller must remove the file. */
int process_temporary_file(struct buffer *path);
