#include "core/parallel.h"

#include "core/alloc.h"

#include <stdatomic.h>

struct job {
    parallel_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
};

struct worker {
    struct job *job;
    unsigned number;
    pthread_t thread;
};

static void *work(void *argument)
{
    const struct worker *worker = argument;
    struct job *job = worker->job;
    for (size_t index; (index = job->next++) < job->count;)
        job->task(job->context, index, worker->number);
    return NULL;
}

void parallel_run(parallel_task *task, void *context, size_t count, unsigned threads)
{
    struct job job = {task, context, count};
    struct worker *workers = NEW_ARRAY(struct worker, threads);
    /* The same on every system: musl's usual stack is too small for the demangler. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 4 << 20);
    unsigned started = 1;
    for (; started < MIN(threads, count); started++) {
        workers[started] = (struct worker){&job, started};
        if (pthread_create(&workers[started].thread, &attributes, work, &workers[started]) != 0)
            break;
    }
    work(&(struct worker){&job});
    while (--started)
        pthread_join(workers[started].thread, NULL);
    pthread_attr_destroy(&attributes);
    free(workers);
}

void parallel_lock_briefly(pthread_mutex_t *lock)
{
    for (int tries = 0; tries < 2000; tries++)
        if (pthread_mutex_trylock(lock) == 0)
            return;
    pthread_mutex_lock(lock);
}
