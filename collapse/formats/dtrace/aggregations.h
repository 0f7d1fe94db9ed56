/* Telling DTrace's aggregations apart. They follow one another with no name, so this goes by what is plain to see. */
#pragma once

#include "collapse/collector.h"

/* What a record's tag says about it. The bits above these are a hash of its frames. */
enum trait {
    HAS_KEY_BEFORE = 1 << 0,
    HAS_KEY_AFTER = 1 << 1,
    IS_HISTOGRAM = 1 << 2,
    IS_KERNEL_STACK = 1 << 3, /* its one stack surely is */
    IS_USER_STACK = 1 << 4,
    HAS_FRAMES = 1 << 5,
    IS_TABLE_ROW = 1 << 6,
    STARTS_PRINTOUT = 1 << 7, /* a heading or a gap comes before it */
    TRAIT_BITS = 8,
};

/* So many rising values in a row are no accident. */
enum { LONG_RUN = 8 };

struct aggregations {
    bool is_sorted; /* set from the head */

    struct aggregation {
        unsigned shape, ordinal; /* which of those of its shape in a printout */
        name_id metric;
    } known[32], *current;
    size_t known_count;
    weight_t last_value;
    size_t run_length;
    uint64_t run_stacks[LONG_RUN];
    name_id table_metric;
};

/* An input's `review`, with a struct aggregations for its state. The metrics are @1, @2 and so on, and @table. */
void aggregations_review(struct input *input, struct batch *batch);
