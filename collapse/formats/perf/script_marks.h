/* Marking what threads do, for waits.h, from the text of `perf script`. */
#pragma once

#include "collapse/formats/perf/script_plan.h"
#include "collapse/formats/perf/waits.h"

bool script_shows_switches(const struct head *head);
bool script_shows_cpu_samples(const struct head *head);

/* With the sample's stack in the sink, just after it was emitted. */
void script_mark_sample(const struct script_plan *plan, struct sink *sink, const struct perf_header *header,
                        enum activity activity, bool has_root);

/* For a line with a `PERF_RECORD_`. The sink has the time, and the thread with its root frame if there is one. */
void script_mark_record(const struct script_plan *plan, struct sink *sink, const struct perf_header *header);
