/* Reads the samples of a perf.data file, a batch at a time. One thread goes through the records in time order, keeping
 * track of threads and mappings, and collects the samples. Then all workers unwind and name those samples. */
#pragma once

#include "collapse/formats/perf/recording.h"
#include "collapse/formats/perf/waits.h"

/* Reads the rest of the sink's source, whose header is `recording`, and emits every sample and wait. */
void perf_read_samples(struct recording *recording, struct waits *waits, struct sink *sink);
