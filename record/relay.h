/* A thread that does nothing but empty a pipe into a queue, so that perf need not wait while a binary is loaded. */
#pragma once

#include "core/slice.h"

/* The queue's bound: eight seconds of one busy thread's DWARF samples. At the bound the pipe is left alone, perf waits,
 * and the kernel drops samples and says how many. The profiled program never waits. */
enum { RELAY_MOST_BYTES = 256 << 20 };

/* Is shown the bytes as they arrive, on the relay's thread. */
typedef void relay_observer(void *context, struct slice bytes);

/* Takes over the descriptor. The observer may be NULL. Gives NULL if there is no thread to be had. */
struct relay *relay_new(int fd, relay_observer *observe, void *context);

/* Waits for some bytes. Gives 0 at the end. For one thread at a time. */
size_t relay_read(struct relay *relay, char *out, size_t room);

/* Throws away what is unread, until the pipe's writer has closed it. */
void relay_free(struct relay *relay);
