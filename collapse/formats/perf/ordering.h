/* A recording's records, decompressed and in time order. Each processor's buffer is written out in turn, and perf
 * marks each round: nothing after the end of one is older than the newest record of the round before. */
#pragma once

#include "collapse/formats/perf/recording.h"

struct ordered_record {
    struct perf_record record;
    uint64_t time, serial;
    uint64_t offset; /* in the file; of the compressed record, if it came from one */
    struct chunk *chunk;
};

struct ordering *ordering_new(struct recording *recording, struct source *source);
void ordering_free(struct ordering *ordering);

/* False at the end, or when the source fails. The record's bytes last until it is released. */
bool ordering_next(struct ordering *ordering, struct ordered_record *next);
void ordering_release(struct ordering *ordering, struct chunk *chunk);

/* Reads about this much of the file ahead of its use. The records that were given stay as they are, so other threads
 * may work on them meanwhile. */
void ordering_read_ahead(struct ordering *ordering, size_t bytes);
