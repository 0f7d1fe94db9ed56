/* Finds out what threads are doing from the text of `perf script`, and passes that to waits_mark(). */
#pragma once

#include "collapse/formats/perf/script_plan.h"
#include "collapse/formats/perf/waits.h"

/* Whether the head has switch records or sched_switch samples, and whether its first sample is of anything but perf's
 * --off-cpu. These are the arguments for waits_begin(). */
bool script_shows_switches(const struct head *head);
bool script_shows_cpu_samples(const struct head *head);

/* Marks a sample. Call it just after the sample was emitted, while its stack is still in the sink. */
void script_mark_sample(const struct script_plan *plan, struct sink *sink, const struct perf_header *header,
                        enum activity activity, bool has_root);

/* Marks a line that has a `PERF_RECORD_`. The caller must have set the sink's time and thread, and pushed the thread's
 * root frame if there is one. */
void script_mark_record(const struct script_plan *plan, struct sink *sink, const struct perf_header *header);
