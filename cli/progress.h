/* A line on a terminal that shows how much has been read, once reading has taken a second. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct progress {
    atomic_ullong bytes;
    bool is_running;
    int stop_pipe[2];
    pthread_t thread;
};

/* Does nothing unless standard error is a terminal. */
void progress_start(struct progress *progress);
void progress_stop(struct progress *progress);
