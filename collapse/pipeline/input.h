/* The state of one input while it is read. Its batches are committed here, in order, and their stacks go into the
 * collector's profile. */
#pragma once

#include "collapse/pipeline/accounts.h"
#include "collapse/pipeline/input_clock.h"
#include "collapse/reader.h"

struct input {
    /* Set these, and leave the rest zero. */
    struct collector *collector;
    struct accounts accounts; /* only its `name` and `diag` */
    const struct format *format;
    uint32_t number; /* its position among the inputs */
    bool is_guess;   /* the format is only plausible; see struct detection */
    bool is_before;  /* it is the first of two inputs that are compared */

    void *plan;        /* what the format's `open` gave */
    struct tree *held; /* if set, takes the stacks in place of the profile's tree */
    frame_id prefix;   /* a root frame for all its stacks, or NO_NAME */
    name_id caveat;
    bool has_stacks, has_threads, has_asked_metric;
    struct input_clock clock;

    VEC(struct input_metric {
        struct metric_id id;
        size_t index;      /* in the collector's table */
        unsigned decimals; /* for a time, the decimal places that turn it into seconds: 9 for nanoseconds */
        bool may_be_default;
        bool has_sides[SIDE_COUNT]; /* in the current document */
    })
    metrics;
    struct map metric_places; /* from a name and unit to the index in `metrics`, plus 1 */

    VEC(frame_id) stack; /* the last one added */
    VEC(node_id) path;   /* the root, then the tree's node for each of that stack's first frames */
};

/* Adds a batch's stacks to the profile and its findings to the accounts, and then empties it. Returns false on an
 * error. */
bool input_commit(struct input *input, struct batch *batch);

/* See sink_offer_metrics(). */
void input_offer_metrics(struct input *input, const struct metric_id *metrics, size_t count, size_t usual,
                         bool *wanted);

/* Ends one of the profiles in this input. Records, for each of its metrics, whether it was a differential. */
void input_end_document(struct input *input);

/* Adds the stacks in `held` to the profile. If `leaves` is not NULL, `leaves[node]` replaces the last frame of the
 * stack that ends at that node. */
bool input_release(struct input *input, bool keep_before, const name_id *leaves);

/* Call this after the last batch. It adds the samples that the clock still holds, and reports unreadable lines and lost
 * samples. */
bool input_finish(struct input *input);

void input_free(struct input *input);
