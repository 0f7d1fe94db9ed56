/* A running `perf record`. */
#pragma once

#include "record/perf_line.h"
#include "record/relay.h"
#include "record/switch_meter.h"

struct perf_process {
    _Atomic pid_t pid;
    struct perf_demands demands; /* those that were granted */
    struct relay *output;
    int control_fd;
    int messages_fd;        /* reads perf's standard error; -1 once perf has ended */
    struct buffer messages; /* what it has printed */

    /* Only the relay's thread may use these, until it ends. */
    struct switch_meter meter;
    bool has_shortened_stacks;
};

/* Returns the time by a clock that never jumps. */
double milliseconds_now(void);

/* Returns once perf is recording the target. If it cannot, the error has perf's own words and advice that fits them. */
bool perf_process_start(struct perf_process *perf, const struct record_options *options, pid_t target,
                        struct diag *diag);

/* Appends what perf has printed to `messages`. Call it when `messages_fd` is ready to read. */
void perf_process_listen(struct perf_process *perf);

/* Makes perf write out the samples that it holds. Left alone, it does so only when its buffer is half full. */
void perf_process_flush(const struct perf_process *perf);

/* Asks perf to write out the rest and exit. Any thread may call this, any number of times. */
void perf_process_stop(const struct perf_process *perf);

/* Waits for perf to end and frees everything. Fails if perf did. */
bool perf_process_finish(struct perf_process *perf, struct diag *diag);
