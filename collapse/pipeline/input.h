/* The reading of one input: its batches, which must be committed in order, go into the collector. */
#pragma once

#include "collapse/pipeline/accounts.h"
#include "collapse/pipeline/input_clock.h"
#include "collapse/reader.h"

struct input {
    /* Set these, and leave the rest zero. */
    struct collector *collector;
    struct accounts accounts; /* its name and diag */
    const struct format *format;
    uint32_t number; /* among the inputs */
    bool is_guess;   /* nothing in its first bytes was peculiar to that format */
    bool is_before;  /* the first of two to compare */

    void *plan;        /* what the format's `open` gave */
    struct tree *held; /* if set, takes the stacks in place of the profile's tree */
    frame_id prefix;   /* a root frame for all its stacks, or NO_NAME */
    name_id caveat;
    bool has_stacks, has_threads, has_asked_metric;
    struct input_clock clock;

    VEC(struct input_metric {
        struct metric_id id;
        size_t index;      /* in the collector's table */
        unsigned decimals; /* that make its weights seconds, if it is a time */
        bool may_be_default;
        bool has_sides[SIDE_COUNT]; /* in the current document */
    })
    metrics;
    struct map metric_places; /* from 1 */

    VEC(frame_id) stack; /* the last one added */
    VEC(node_id) path;   /* the nodes of its first `path.count - 1` frames, after the root */
};

/* Takes the batch in, and clears it. */
bool input_commit(struct input *input, struct batch *batch);

/* See sink_offer_metrics(). */
void input_offer_metrics(struct input *input, const struct metric_id *metrics, size_t count, size_t usual,
                         bool *wanted);

/* Tells the collector which of the metrics so far were differentials. */
void input_end_document(struct input *input);

/* Adds the held stacks to the profile. `leaves`, by node, may give other names for their last frames. */
bool input_release(struct input *input, bool keep_before, const name_id *leaves);

/* Adds what is still waiting, and reports what was left out. */
bool input_finish(struct input *input);

void input_free(struct input *input);
