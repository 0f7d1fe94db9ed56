/* A batch holds the stacks, notes and errors that one thread found in a stretch of input, until they are committed to
 * the profile. */
#pragma once

#include "collapse/sink.h"

/* Lines of one kind, and the number of the first. */
struct line_tally {
    uint64_t count, first;
};

/* Line numbers count from the start of the batch; 0 is no line. All zeros is an empty batch. */
struct batch {
    VEC(struct emitted) stacks;
    /* The `added` frames of each stack, one stack's after another's. */
    VEC(frame_id) frames;
    uint64_t line_count;
    struct findings {
        struct line_tally unreadable;
        struct line_tally damaged; /* those of the unreadable that look like data */
        uint64_t formats_noted;    /* a bit for each other format whose lines were seen, to note it only once */
        uint64_t lost;             /* samples that the profiler says it lost */
        uint64_t error_line;
    } findings;
    struct buffer notes; /* each ends in a NUL */
    struct buffer error;
};

static inline void batch_clear(struct batch *batch)
{
    batch->stacks.count = batch->frames.count = batch->line_count = batch->notes.size = batch->error.size = 0;
    batch->findings = (struct findings){0};
}

static inline void batch_free(struct batch *batch)
{
    free(batch->stacks.items);
    free(batch->frames.items);
    buffer_free(&batch->notes);
    buffer_free(&batch->error);
}
