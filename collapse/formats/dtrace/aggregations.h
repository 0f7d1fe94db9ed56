/* Tells DTrace's printouts apart. A printout is one aggregation, printed once. Printouts follow one another with no
 * name, so a new one is recognised by a heading, a gap, a change in the records' shape, or values that start over. */
#pragma once

#include "collapse/reader.h"

/* The low bits of a record's tag, which describe the record. The bits above them are a hash of its keys and frames. */
enum trait {
    HAS_KEY_BEFORE = 1 << 0,
    HAS_KEY_AFTER = 1 << 1,
    IS_HISTOGRAM = 1 << 2,
    IS_KERNEL_STACK = 1 << 3, /* the record has one stack, and that is surely the kernel's */
    IS_USER_STACK = 1 << 4,
    HAS_FRAMES = 1 << 5,
    IS_TABLE_ROW = 1 << 6,
    STARTS_PRINTOUT = 1 << 7, /* a heading or a wide gap comes before it */
    FOLLOWS_GAP = 1 << 8,     /* two blank lines come before it; an empty kernel stack can leave those too */
    TRAIT_BITS = 9,
};

/* After this many rising values in a row, a fall is taken as the start of another printout. */
enum { LONG_RUN = 8 };

struct aggregations {
    bool is_sorted; /* the values in the head rise, as they do when DTrace sorts them */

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

/* The format's `review`, which gives each record its metric. The printouts are the metrics @1, @2 and so on. Those of
 * the same shape are added up, unless --metric picks one; `--metric @2+` picks the sum of all that are shaped like the
 * second. Rows with no stack go to the metric @table. */
void aggregations_review(struct aggregations *all, struct sink *sink, struct emitted *records, size_t count);

/* Gives the user a note if several printouts were added up. */
void aggregations_note(const struct aggregations *all, struct sink *sink);
