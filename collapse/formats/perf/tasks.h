/* Keeps track of a recording's threads, and of what their processes have mapped, through forks, renames and new
 * mappings.
 *
 * Samples are unwound a batch at a time, after later records have already been applied. So each change of the mappings
 * is numbered with a "moment", and a sample remembers the moment at which it was taken. Mappings that were replaced are
 * kept until tasks_forget_past(). */
#pragma once

#include "collapse/formats/perf/recording.h"
#include "collapse/symbols/store.h"
#include "profile/sample_log.h"

struct mapping {
    uint64_t start, end, file_offset;
    /* The moments at which it was added and, if it is in `past`, replaced. */
    uint64_t since, until;
    struct binary *binary;
};

/* A process's address space, which its threads share. It is freed when `users` reaches 0. */
struct space {
    VEC(struct mapping) now; /* by address */
    VEC(struct mapping) past;
    size_t users;
    uint64_t started; /* the time of its process's fork or exec, or 0 */
};

struct task {
    struct space *space;
    struct slice comm;
    uint32_t pid, tid;
    uint64_t exited_at; /* the value of `exit_count` when it exited, or 0 */
    name_id root;       /* the reader caches the thread's root frame here; a rename clears it */
    thread_id thread;
};

struct tasks {
    struct recording *recording;
    struct binaries *binaries;
    uint64_t moment;
    size_t past_count;
    struct space kernel;
    struct binary *kernel_binary;

    struct map places; /* from a thread's id to its index in `all`, plus 1 */
    VEC(struct task) all;
    VEC(struct space *) changed;
    VEC(uint32_t) exited; /* thread ids */
    uint64_t exit_count;
    struct names *texts;
};

void tasks_init(struct tasks *tasks, struct recording *recording, struct binaries *binaries);
void tasks_free(struct tasks *tasks);

/* Applies a record of a mapping, a name, a fork, an exit or a new kernel function. False if it is damaged. */
bool tasks_apply(struct tasks *tasks, const struct perf_record *record);

/* Finds or adds a thread. The pointer is valid until the next call. Its `space` stays valid until
 * tasks_forget_past(). */
struct task *tasks_get(struct tasks *tasks, uint32_t pid, uint32_t tid);

/* Call this after each batch. It drops the mappings that were replaced, and those of threads that exited long ago. */
void tasks_forget_past(struct tasks *tasks);

/* Returns the mapping that held the address at that moment, or NULL. Any thread may call this while no record is being
 * applied. */
const struct mapping *space_find(const struct space *space, uint64_t address, uint64_t moment);
