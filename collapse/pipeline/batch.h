/* What one thread found in a stretch of input, on its way into the tree. */
#pragma once

#include "profile/tree.h"

#define NO_TIME UINT64_MAX

struct metric_id {
    name_id name, unit; /* NO_NAME if the input does not say */
};

/* A weighted stack: the first `kept` frames of the record before, then `added` more from the batch's frames. */
struct record {
    weight_t digits;
    uint64_t tag;
    uint64_t time_ns; /* NO_TIME if the input has none */
    uint32_t thread;  /* for flame charts: any number that tells the input's threads apart */
    uint32_t kept, added;
    struct metric_id metric;
    uint32_t line; /* from the start of the batch */
    uint8_t decimals, column;
    bool only_if_asked; /* its metric is never the default */
};

/* Lines of one kind, and the number of the first. */
struct line_tally {
    uint64_t count, first;
};

/* Line numbers count from the start of the batch; 0 is no line. All zeros is an empty batch. */
struct batch {
    VEC(struct record) records;
    VEC(name_id) frames;
    uint64_t line_count;
    struct batch_findings {
        struct line_tally unreadable;
        struct line_tally damaged; /* those of the unreadable that look like data */
        uint64_t formats_noted;    /* a bit for each other format that a note speaks of */
        uint64_t lost;             /* samples that the profiler says it lost */
        uint64_t error_line;
        bool has_one_column;
    } findings;
    struct buffer notes; /* each ends in a NUL */
    struct buffer error;
};

static inline void batch_clear(struct batch *batch)
{
    batch->records.count = batch->frames.count = batch->line_count = batch->notes.size = batch->error.size = 0;
    batch->findings = (struct batch_findings){0};
}

static inline void batch_free(struct batch *batch)
{
    free(batch->records.items);
    free(batch->frames.items);
    buffer_free(&batch->notes);
    buffer_free(&batch->error);
}
