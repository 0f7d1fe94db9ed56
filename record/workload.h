/* The user's command. We start it ourselves, since under `perf record -o -` it would lose its standard output.
 *
 * Its parent is a keeper: a copy of this process that adopts the command's orphans. So the keeper's descendants are
 * exactly the processes that the command started, while the command stays in our process group and keeps the terminal.
 */
#pragma once

#include "core/options.h"

#include <sys/types.h>

struct workload {
    pid_t pid, keeper;
    int news_fd; /* ready to read once the command has ended */
    int cpu_ms;  /* once it has ended, the processor time of it and all that it started; -1 if not known */
};

/* Starts the command, but stops it before its first instruction, so that perf can attach. `output_fd` becomes its
 * standard output. Call this while the process has only one thread. */
bool workload_start(struct workload *workload, const string_list *command, int output_fd, struct diag *diag);

/* Lets the command start running. */
void workload_release(const struct workload *workload);

/* Finish with exactly one of the next three functions. Each frees what the workload holds. */

/* Waits for the command and gives its status. What it left running in the background goes on. */
int workload_wait(struct workload *workload);

/* Ends the command and all that it started: with SIGTERM, and after five seconds with SIGKILL. */
void workload_end(struct workload *workload);

/* Ends a command that was never released. */
void workload_cancel(struct workload *workload);
