/* A thread that does nothing but empty a pipe into a queue, so that perf need not wait while a binary is loaded. */
#pragma once

#include "core/slice.h"

/* The most that the queue holds, which is eight seconds of one busy thread's DWARF samples. When it is full, the relay
 * stops reading, so perf blocks, and the kernel drops samples and reports how many. The profiled program never
 * waits. */
enum { RELAY_MOST_BYTES = 256 << 20 };

/* A function that is called with the bytes as they arrive, on the relay's thread. */
typedef void relay_observer(void *context, struct slice bytes);

/* Starts the thread, and takes ownership of the descriptor. `observe` may be NULL. Returns NULL if no thread can be
 * started. */
struct relay *relay_new(int fd, relay_observer *observe, void *context);

/* Waits for some bytes. Gives 0 at the end. For one thread at a time. */
size_t relay_read(struct relay *relay, char *out, size_t room);

/* Discards all that is unread, waits for the pipe's writer to close it, and frees the relay. */
void relay_free(struct relay *relay);
