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
    uint32_t input; /* threads of two inputs are never one */
};

/* One or more of the profiler's samples, all on one stack and thread. */
struct sample {
    weight_t digits;  /* in a finished profile, in the units of the tree's column */
    uint64_t time_ns; /* from the earliest sample of its input; 0 if the log has no times */
    node_id node;
    thread_id thread;
    uint32_t count; /* of the profiler's samples; 0 if that is not known */
    uint16_t column;
    uint8_t decimals; /* with these, `digits` is the weight; for a metric of time, in seconds */
    bool is_span;     /* it starts at its time and lasts for its weight, as a wait or a traced call does */
} __attribute__((packed, aligned(8)));

/* Past this many samples the log coarsens its clock. */
enum { MOST_LOGGED_SAMPLES = 1 << 20 };

/* All zeros is an empty log. Unless it is empty, its samples add up to the tree's weights, node by node. */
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

/* Keeps the part of a sample that lies from one time up to another. False if nothing is left. */
bool sample_cut(struct sample *sample, uint64_t from_ns, uint64_t to_ns);

/* The next coarser tick. Each is a multiple of the one before, and up to a second, a second is a multiple of each. */
uint64_t sample_log_next_tick(uint64_t tick_ns);

/* Merges the samples of one stack within ever longer ticks, until at most MOST_LOGGED_SAMPLES are left, or until one
 * tick covers all. Weights stay exact. The result is the same whether this is done once or again and again. */
void sample_log_coarsen(struct sample_log *log);

void sample_log_free(struct sample_log *log);
