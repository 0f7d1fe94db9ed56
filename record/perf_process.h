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
    int messages_fd;        /* its standard error; -1 once it has closed that by ending */
    struct buffer messages; /* what it has printed */

    /* These are the relay's thread's, until it ends. */
    struct switch_meter meter;
    bool has_shortened_stacks;
};

/* By a clock that never jumps. */
double milliseconds_now(void);

/* Returns once perf is recording the target. If it cannot, the error has perf's own words and advice that fits them. */
bool perf_process_start(struct perf_process *perf, const struct record_options *options, pid_t target,
                        struct diag *diag);

/* Takes what perf has printed. Call it when `messages_fd` is ready. */
void perf_process_listen(struct perf_process *perf);

/* Has perf pass on what it holds, which it would otherwise do only when its buffer is half full. */
void perf_process_flush(const struct perf_process *perf);

/* Asks perf to write the rest and end. From any thread, any number of times. */
void perf_process_stop(const struct perf_process *perf);

/* Waits for perf to end and frees everything. Fails if perf did. */
bool perf_process_finish(struct perf_process *perf, struct diag *diag);
