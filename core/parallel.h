/* Independent tasks on several threads. */
#pragma once

#include <pthread.h>
#include <stddef.h>

/* `worker` numbers the thread that runs the task, from 0 for the calling thread up to `threads` - 1. A task can use it
 * to index memory that each thread has for itself. */
typedef void parallel_task(void *context, size_t index, unsigned worker);

/* Runs the tasks from 0 to `count` - 1, starting them in order, and waits for all of them. If no threads can be
 * started, the calling thread runs them all. */
void parallel_run(parallel_task *task, void *context, size_t count, unsigned threads);

/* Takes a lock, and spins for a while before it sleeps. Use it for locks that are held only very briefly. */
void parallel_lock_briefly(pthread_mutex_t *lock);
