/* Reads a recording's samples: one thread applies the records in time order, and all name a batch of samples. */
#pragma once

#include "collapse/formats/perf/recording.h"
#include "collapse/formats/perf/waits.h"

void perf_read_samples(struct recording *recording, struct waits *waits, struct sink *sink);
