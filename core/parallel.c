#include "core/parallel.h"

#include "core/alloc.h"

#include <locale.h>
#include <stdatomic.h>

struct tasks {
    parallel_task *task;
    void *context;
    size_t count;
    locale_t locale; /* the calling thread's, which the library sets apart from the process's */
    atomic_size_t next;
};

struct worker {
    struct tasks *tasks;
    unsigned number;
    pthread_t thread;
};

static void *work(void *argument)
{
    const struct worker *worker = argument;
    struct tasks *tasks = worker->tasks;
    uselocale(tasks->locale);
    for (size_t index; (index = tasks->next++) < tasks->count;)
        tasks->task(tasks->context, index, worker->number);
    return NULL;
}

void parallel_run(parallel_task *task, void *context, size_t count, unsigned threads)
{
    struct tasks tasks = {task, context, count, uselocale((locale_t)0)};
    struct worker *workers = NEW_ARRAY(struct worker, threads);
    /* The stack's size is set, because musl's default is too small for the demangler. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 4 << 20);
    unsigned started = 1;
    for (; started < MIN(threads, count); started++) {
        workers[started] = (struct worker){&tasks, started};
        if (pthread_create(&workers[started].thread, &attributes, work, &workers[started]) != 0)
            break;
    }
    work(&(struct worker){&tasks});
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
