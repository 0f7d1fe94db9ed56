/* What there is to say about one input's lines, added up over its batches. */
#pragma once

#include "collapse/pipeline/batch.h"

/* Set the first two, and leave the rest zero. */
struct accounts {
    const char *name;
    struct diag *diag;
    uint64_t line_count;
    struct findings findings; /* with lines counted from the start */
};

/* The line counts from the start of the batch to come; 0 is no line. Returns false. */
bool accounts_fail_at(const struct accounts *accounts, uint64_t line, struct slice cause);

/* Passes on the batch's notes. False if it has an error. */
bool accounts_add(struct accounts *accounts, const struct batch *batch);

/* Notes what was unreadable or lost, or fails if that is too much. `cure_for_loss` may be NULL. */
bool accounts_report(const struct accounts *accounts, bool has_stacks, const char *cure_for_loss);
