/* Gives a recording's records, decompressed and in time order.
 *
 * perf writes out each processor's buffer in turn, so the file is not in time order. But it marks the end of each such
 * round, and no record after the end of round N is older than the newest record of round N - 1. So at each mark, the
 * records up to that time can be sorted and passed on. */
#pragma once

#include "collapse/formats/perf/recording.h"

struct ordered_record {
    struct perf_record record;
    uint64_t time, serial;
    uint64_t offset; /* in the file; of the compressed record, if it came from one */
    /* The memory that the record lies in, to be passed to ordering_release(). */
    struct chunk *chunk;
};

struct ordering *ordering_new(struct recording *recording, struct source *source);
void ordering_free(struct ordering *ordering);

/* Gives the next record. Returns false at the end, or if the source fails. The record's bytes stay valid until its
 * chunk is passed to ordering_release(), which must be done once for each record. */
bool ordering_next(struct ordering *ordering, struct ordered_record *next);
void ordering_release(struct ordering *ordering, struct chunk *chunk);

/* Reads about this many bytes of the file in advance. It does not touch the records that were already given, so other
 * threads may work on those meanwhile. */
void ordering_read_ahead(struct ordering *ordering, size_t bytes);
