/* Telling the user why perf failed, in its own words, and what to do about it. */
#pragma once

#include "record/options.h"

/* Each takes what perf printed and its exit status, and sets the error. */
void advise_on_start(const struct record_options *options, struct slice messages, int status, struct diag *diag);
void advise_on_breakdown(struct slice messages, int status, struct diag *diag);

/* For a command that has ended: says so if a graph of its running leaves out most of its time. */
void advise_on_waiting(const struct record_options *options, double elapsed_ms, int cpu_ms, struct diag *diag);

/* For a recording that may not look into the kernel: notes the events that happen only there. */
void advise_on_kernel_events(const struct record_options *options, struct diag *diag);
