/* A recording's threads and what their processes have mapped, followed through forks, renames and new mappings.
 *
 * Samples are unwound a batch at a time, after later records have been applied. So each change has a moment, and
 * what it replaced is kept until tasks_forget_past(). */
#pragma once

#include "collapse/formats/perf/recording.h"
#include "collapse/symbols/store.h"
#include "profile/sample_log.h"

struct mapping {
    uint64_t start, end, file_offset;
    uint64_t since, until;
    struct binary *binary;
};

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
    uint64_t exited_at; /* the count of exits by then, or 0 */
    name_id root;       /* the reader's to fill in; cleared by a rename */
    thread_id thread;
};

struct tasks {
    struct recording *recording;
    struct binaries *binaries;
    uint64_t moment;
    size_t past_count;
    struct space kernel;
    struct binary *kernel_binary;

    struct map places; /* by thread id, from 1 */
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

/* Finds or adds the thread. The pointer is good until the next call, and its space until tasks_forget_past(). */
struct task *tasks_get(struct tasks *tasks, uint32_t pid, uint32_t tid);

void tasks_forget_past(struct tasks *tasks);

/* NULL if nothing was mapped there then. Any thread may call it while no record is being applied. */
const struct mapping *space_find(const struct space *space, uint64_t address, uint64_t moment);
