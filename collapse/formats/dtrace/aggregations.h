/* Telling DTrace's printouts apart. They follow one another with no name, so this goes by what is plain to see. */
#pragma once

#include "collapse/reader.h"

/* What a record's tag says about it. The bits above these are a hash of its frames. */
enum trait {
    HAS_KEY_BEFORE = 1 << 0,
    HAS_KEY_AFTER = 1 << 1,
    IS_HISTOGRAM = 1 << 2,
    IS_KERNEL_STACK = 1 << 3, /* its one stack surely is */
    IS_USER_STACK = 1 << 4,
    HAS_FRAMES = 1 << 5,
    IS_TABLE_ROW = 1 << 6,
    STARTS_PRINTOUT = 1 << 7, /* a heading or a wide gap comes before it */
    FOLLOWS_GAP = 1 << 8,     /* two blank lines do, which an empty kernel stack can also leave */
    TRAIT_BITS = 9,
};

/* So many rising values in a row are no accident. */
enum { LONG_RUN = 8 };

struct aggregations {
    bool is_sorted; /* set from the head */

    struct printout_kind {
        unsigned traits;
        name_id metric;
        size_t printouts;
    } kinds[32], *current;
    size_t kind_count, printout_count;
    name_id table_metric;
    weight_t last_value;
    size_t run_length;
    uint64_t run_stacks[LONG_RUN];
};

/* The format's `review`. Printouts are the metrics @1, @2 and so on. Those of
 * one shape add up, unless --metric picks one; `@2+` is the sum of the second's shape. @table has the stackless rows.
 */
void aggregations_review(struct aggregations *all, struct sink *sink, struct emitted *records, size_t count);

/* Says so if several printouts were added up. */
void aggregations_note(const struct aggregations *all, struct sink *sink);
