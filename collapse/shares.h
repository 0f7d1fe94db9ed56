/* For a format that is read as one stream, but whose stacks take long to make: has several threads make them. */
#pragma once

#include "collapse/sink.h"

/* Emits the stacks of one share into a worker's own sink, which is the same for each of that worker's shares. */
typedef void share_task(void *context, size_t share, unsigned worker, struct sink *sink);

struct shares *shares_new(struct sink *sink, unsigned workers);
void shares_free(struct shares *shares);

/* Runs the shares from 0 to `count`, and adds their stacks to the profile in that order. False on failure. */
bool shares_run(struct shares *shares, share_task *task, void *context, size_t count);
