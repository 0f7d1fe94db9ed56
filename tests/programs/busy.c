/* Works in threads, a forked child, a program that it starts and libraries that it loads.
 * Usage: busy PROGRAM LIBRARY... */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long counter;

__attribute__((noinline)) static void count(long times)
{
    for (long i = 0; i < times; i++)
        counter++;
}

static void *in_thread(void *name)
{
    count(10000000);
    pthread_setname_np(pthread_self(), name);
    count(10000000);
    return NULL;
}

static void in_handler(int signal_number)
{
    count(20000000);
    counter++;
}

int main(int argc, char **argv)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, in_thread, "pool 1");
    pthread_create(&threads[1], NULL, in_thread, "pool 2");
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    if (fork() == 0) {
        count(20000000);
        execl(argv[1], argv[1], "60", (char *)NULL);
        _exit(1);
    }
    wait(NULL);
    signal(SIGUSR1, in_handler);
    raise(SIGUSR1);
    /* Each library is unloaded before the next, so they take turns at one address. */
    for (int i = 2; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        void (*start)(void);
        *(void **)&start = dlsym(library, "plugin_start");
        start();
        dlclose(library);
    }
    return 0;
}
