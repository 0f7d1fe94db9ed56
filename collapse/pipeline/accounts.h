/* Adds up one input's lines, unreadable lines and lost samples over its batches, and reports on them. */
#pragma once

#include "collapse/pipeline/batch.h"

/* Set `name` and `diag`, and leave the rest zero. */
struct accounts {
    const char *name;
    struct diag *diag;
    uint64_t line_count;
    struct findings findings; /* its line numbers count from the start of the input */
};

/* Fails the input and returns false. `line` counts from the start of the batch that is about to be added, and is 0 if
 * the error concerns no particular line. */
bool accounts_fail_at(const struct accounts *accounts, uint64_t line, struct slice cause);

/* Adds a batch's counts, and passes its notes and any error on to `diag`. Returns false if it has an error. */
bool accounts_add(struct accounts *accounts, const struct batch *batch);

/* Makes a note about unreadable lines and lost samples, or fails if too much was unreadable. `cure_for_loss` may be
 * NULL. */
bool accounts_report(const struct accounts *accounts, bool has_stacks, const char *cure_for_loss);
