/* Profiling a command or a running process with perf, and handing on the recording as it is made. */
#pragma once

#include "record/options.h"

/* The name of the program to be profiled, without its folder or arguments. The caller frees it. */
struct buffer recorder_subject(const struct record_options *options, const string_list *command);

/* Returns once the recording has begun, or with NULL, in which case the command has not run. `output_fd` becomes the
 * command's standard output. Call it while this process has one thread. From here on, Ctrl-C ends only the recording.
 */
struct recorder *recorder_start(const struct record_options *options, const string_list *command, int output_fd,
                                struct diag *diag);

/* Waits for more of the recording, which is in perf's pipe form. Gives 0 at the end. */
size_t recorder_read(struct recorder *recorder, char *out, size_t room);

/* Frees the recorder, and gives the command's status: 0 if it was stopped from here. If the recording was given up
 * early, the command still runs its course. A failure of perf's goes to `diag`. */
int recorder_finish(struct recorder *recorder, struct diag *diag);
