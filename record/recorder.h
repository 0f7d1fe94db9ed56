/* Profiling a command or a running process with perf, and handing on the recording as it is made. */
#pragma once

#include "record/options.h"

/* The name of the program to be profiled, without its folder or arguments. The caller frees it. */
struct buffer recorder_subject(const struct record_options *options, const string_list *command);

/* Starts the command, or attaches to the process, and returns once the recording has begun. On failure it returns NULL,
 * and the command has not run. `output_fd` becomes the command's standard output. Call this while the process has only
 * one thread. Until recorder_finish(), Ctrl-C ends the recording and not this program. */
struct recorder *recorder_start(const struct record_options *options, const string_list *command, int output_fd,
                                struct diag *diag);

/* Waits for more of the recording, which is in perf's pipe form. Gives 0 at the end. */
size_t recorder_read(struct recorder *recorder, char *out, size_t room);

/* Frees the recorder and returns the command's exit status, or 0 if we stopped the command ourselves. If the caller
 * gave up reading early, this still waits for the command to finish. If perf failed, the error goes to `diag`. */
int recorder_finish(struct recorder *recorder, struct diag *diag);
