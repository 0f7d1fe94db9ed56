/* What perf.data's records, other than samples, say that threads do. */
#pragma once

#include "collapse/formats/perf/sample.h"
#include "collapse/formats/perf/scheduler.h"

/* Gives the thread and the time in `mark`. */
enum activity perf_record_activity(const struct recording *recording, const struct perf_record *record,
                                   struct perf_sample *mark);
