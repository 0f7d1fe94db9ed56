/* Lets several threads build stacks for a format that must be read as one stream, such as perf.data. The reader divides
 * the records that it has read into numbered shares, and each share is handled by one worker. */
#pragma once

#include "collapse/sink.h"

/* Emits the stacks of one share into `sink`. A worker gets the same sink for all its shares, so its caches stay
 * warm. */
typedef void share_task(void *context, size_t share, unsigned worker, struct sink *sink);

struct shares *shares_new(struct sink *sink, unsigned workers);
void shares_free(struct shares *shares);

/* Calls `task` for shares 0 to `count - 1`, and adds their stacks to the profile in that order. Returns false on
 * failure. */
bool shares_run(struct shares *shares, share_task *task, void *context, size_t count);
