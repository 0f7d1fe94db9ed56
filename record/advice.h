/* Tells the user why a recording failed or may disappoint, quoting perf where it can, and what to do about it. */
#pragma once

#include "record/options.h"

/* These set the error for a perf that could not start, or that failed later. They take its messages and its exit
 * status. */
void advise_on_start(const struct record_options *options, struct slice messages, int status, struct diag *diag);
void advise_on_breakdown(struct slice messages, int status, struct diag *diag);

/* Suggests --wall if the command spent most of its time waiting, which the graph does not show. */
void advise_on_waiting(const struct record_options *options, double elapsed_ms, int cpu_ms, struct diag *diag);

/* Call this if the user may not profile the kernel. It warns of each chosen event that happens only there. */
void advise_on_kernel_events(const struct record_options *options, struct diag *diag);
