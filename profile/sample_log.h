/* When each part of a tree's weight arose, and on which thread. */
#pragma once

#include "profile/tree.h"

/* Threads are numbered from 1. */
typedef uint32_t thread_id;
enum { NO_THREAD };

#define NO_TIME UINT64_MAX

/* A part that is not known is NO_NAME. Ids are text, since not every profiler's are numbers. */
struct thread {
    name_id name, id, process;
    uint32_t input; /* which input it came from; threads of different inputs are never merged */
};

/* One or more of the profiler's samples, all on one stack and thread. */
struct sample {
    weight_t digits;  /* the weight; in a finished profile, in the units of the tree's column */
    uint64_t time_ns; /* from the earliest sample of its input; 0 if the log has no times */
    node_id node;
    thread_id thread;
    uint32_t count; /* of the profiler's samples; 0 if that is not known */
    uint16_t column;
    uint8_t decimals; /* the weight is digits / 10^decimals; for a metric of time, that is in seconds */
    bool is_span;     /* it starts at its time and lasts for its weight, as a wait or a traced call does */
} __attribute__((packed, aligned(8)));

/* Past this many samples the log coarsens its clock. */
enum { MOST_LOGGED_SAMPLES = 1 << 20 };

/* A zeroed struct is an empty log. In any other log, the samples of each node add up to its self weight. */
struct sample_log {
    VEC(struct sample) samples; /* each thread's in the order of the input */
    bool has_times;
    uint64_t tick_ns; /* times, other than a span's, are multiples of this; 0 if they are exact */
    uint64_t duration_ns;
};

static inline uint64_t sample_length_ns(const struct sample *sample)
{
    weight_t length =
        sample->is_span ? decimal_times((struct decimal){sample->digits, sample->decimals}, 1000000000) : 0;
    return (uint64_t)MIN(length, UINT64_MAX - 1 - sample->time_ns);
}

/* Cuts a sample down to the part that lies in [from_ns, to_ns). Returns false if no part does. */
bool sample_cut(struct sample *sample, uint64_t from_ns, uint64_t to_ns);

/* Returns the next coarser tick: 1, 2, 4, 8, 40 and 200 ms, and then 1 s, 2 s, 4 s and so on. Each is a multiple of the
 * one before, and those below a second divide a second evenly. */
uint64_t sample_log_next_tick(uint64_t tick_ns);

/* Lengthens the tick, and merges the samples that share a stack, a thread and a tick, until at most MOST_LOGGED_SAMPLES
 * are left or one tick covers the recording. Weights stay exact. Calling this now and then while the log grows gives
 * the same result as calling it once at the end. */
void sample_log_coarsen(struct sample_log *log);

void sample_log_free(struct sample_log *log);
