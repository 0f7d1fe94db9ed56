/* Independent tasks on several threads. */
#pragma once

#include <pthread.h>
#include <stddef.h>

/* `worker` is below `threads`, and is 0 for the caller. No two tasks run under one worker at once. */
typedef void parallel_task(void *context, size_t index, unsigned worker);

/* Runs the tasks from 0 to `count`, starting them in order, and waits for all. If threads cannot be had, the caller
 * does the work. */
void parallel_run(parallel_task *task, void *context, size_t count, unsigned threads);

/* Takes a lock that is held for less time than going to sleep would take. */
void parallel_lock_briefly(pthread_mutex_t *lock);
