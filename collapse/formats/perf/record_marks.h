/* Finds out what a thread is doing from perf.data's records other than samples, such as switches, forks and exits. */
#pragma once

#include "collapse/formats/perf/sample.h"
#include "collapse/formats/perf/scheduler.h"

/* Returns what the record says happened, or NOTHING_KNOWN. Sets the thread and the time in `mark`. */
enum activity perf_record_activity(const struct recording *recording, const struct perf_record *record,
                                   struct perf_sample *mark);
