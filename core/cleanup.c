#include "core/cleanup.h"

#include "core/slice.h"

#include <assert.h>
#include <signal.h>
#include <unistd.h>

/* Global, because a signal handler has no other way to them. */
static const char *_Atomic watched[8];

void cleanup_now(void)
{
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        const char *path = watched[i];
        if (path)
            unlink(path);
    }
}

static void clean_and_end(int signal_number)
{
    cleanup_now();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void replace(const char *old, const char *path)
{
    size_t i = 0;
    while (i < COUNT_OF(watched) && watched[i] != old)
        i++;
    assert(i < COUNT_OF(watched));
    watched[i] = path;
}

void cleanup_watch(const char *path)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler == SIG_DFL) /* a signal that is ignored, as under nohup, stays ignored */
            signal(signals[i], clean_and_end);
    }
    replace(NULL, path);
}

void cleanup_forget(const char *path)
{
    replace(path, NULL);
}
