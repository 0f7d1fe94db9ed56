#include "cli/progress.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

static void *show(void *argument)
{
    struct progress *progress = argument;
    struct pollfd stop = {.fd = progress->stop_pipe[0], .events = POLLIN};
    bool shown = false;
    for (int wait_ms = 1000; poll(&stop, 1, wait_ms) <= 0; wait_ms = 250) {
        unsigned long long bytes = progress->bytes;
        /* Until data comes, the terminal may be in use by whatever is being profiled. */
        if (bytes >= 1000000)
            shown = fprintf(stderr, "\rread %llu MB", bytes / 1000000) > 0;
    }
    if (shown)
        fputs("\r\033[K", stderr);
    return NULL;
}

void progress_start(struct progress *progress)
{
    progress->is_running = isatty(STDERR_FILENO) && pipe(progress->stop_pipe) == 0 &&
                           pthread_create(&progress->thread, NULL, show, progress) == 0;
}

void progress_stop(struct progress *progress)
{
    if (!progress->is_running)
        return;
    if (write(progress->stop_pipe[1], "", 1) == 1)
        pthread_join(progress->thread, NULL);
    close(progress->stop_pipe[0]);
    close(progress->stop_pipe[1]);
    progress->is_running = false;
}
