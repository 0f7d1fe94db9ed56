/* Waits in four ways, and prints in nanoseconds how long each function was off the processor and each thread lived.
 * Usage: waits [ROUNDS [MICROSECONDS]]
 * With arguments, two threads instead pass a byte back and forth ROUNDS times, and work for MICROSECONDS each time. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))

enum { WAIT_US = 600000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int there[2], back[2];
static atomic_bool is_over;
static long rounds, work_ns;

static long long now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

KEPT static void in_sleep(void)
{
    usleep(WAIT_US);
}

KEPT static void in_lock(void)
{
    pthread_mutex_lock(&lock);
}

KEPT static void in_pipe(void)
{
    char byte;
    if (read(there[0], &byte, 1) != 1)
        abort();
}

KEPT static void in_loop(void)
{
    while (!is_over)
        continue;
}

static struct job {
    const char *thread, *function;
    void (*run)(void);
    long long waited, lived;
    pthread_t id;
} jobs[] = {{"sleeper", "in_sleep", in_sleep},
            {"locker", "in_lock", in_lock},
            {"reader", "in_pipe", in_pipe},
            {"looper", "in_loop", in_loop},
            {"rival", "in_loop", in_loop}};

static void *work(void *argument)
{
    struct job *job = argument;
    pthread_setname_np(pthread_self(), job->thread);
    long long start = now(CLOCK_MONOTONIC), used = now(CLOCK_THREAD_CPUTIME_ID);
    job->run();
    job->lived = now(CLOCK_MONOTONIC) - start;
    job->waited = job->lived - (now(CLOCK_THREAD_CPUTIME_ID) - used);
    return NULL;
}

KEPT static void *answer(void *unused)
{
    for (char byte; read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1;)
        continue;
    return NULL;
}

KEPT static void ask(void)
{
    long long start = now(CLOCK_MONOTONIC);
    char byte = 0;
    for (long i = 0; i < rounds && write(there[1], &byte, 1) == 1 && read(back[0], &byte, 1) == 1; i++)
        for (long long until = now(CLOCK_THREAD_CPUTIME_ID) + work_ns; now(CLOCK_THREAD_CPUTIME_ID) < until;)
            continue;
    printf("%lld\n", now(CLOCK_MONOTONIC) - start);
}

int main(int count, char **arguments)
{
    /* On one processor, the loops must preempt each other. */
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    if (sched_setaffinity(0, sizeof one, &one) || pipe(there) || pipe(back))
        return 1;
    if (count > 1) {
        rounds = atol(arguments[1]);
        work_ns = count > 2 ? atol(arguments[2]) * 1000 : 0;
        pthread_create(&jobs->id, NULL, answer, NULL);
        ask();
        return 0;
    }
    struct job *end = jobs + sizeof jobs / sizeof *jobs;
    pthread_mutex_lock(&lock);
    for (struct job *job = jobs; job < end; job++)
        pthread_create(&job->id, NULL, work, job);
    usleep(WAIT_US);
    pthread_mutex_unlock(&lock);
    is_over = write(there[1], "", 1);
    for (struct job *job = jobs; job < end; job++)
        pthread_join(job->id, NULL);
    for (struct job *job = jobs; job < end; job++)
        printf("%s %s %lld %lld\n", job->thread, job->function, job->waited, job->lived);
    return 0;
}
