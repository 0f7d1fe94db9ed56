/* Time off the processor. The readers of perf's text and of perf.data mark what each thread does, and from those marks
 * this makes the metrics `off-cpu` and `wall`. docs/waiting.md has the rules. */
#pragma once

#include "collapse/formats/perf/scheduler.h"

struct waits *waits_new(void);
void waits_free(struct waits *waits);

/* Before any stack is emitted. Gives whether there is a need for marks: if the input has signs of switches, or the user
 * asks for one of the metrics. */
bool waits_begin(struct waits *waits, struct sink *sink, bool has_switches, bool has_cpu_samples);

/* Whether an event's samples serve only to give waits their stacks. */
bool waits_absorb(const struct waits *waits, enum activity activity);

/* Emits a sample of any event, with or without a need for marks. Any worker may call it. */
void waits_emit_sample(const struct waits *waits, struct sink *sink, enum activity activity, struct decimal weight);

/* Emits the stack as a mark, at the sink's time and on its thread. `has_root` says that its first frame names the
 * thread. Any worker may call it. */
void waits_mark(const struct waits *waits, struct sink *sink, enum activity activity, uint32_t tid, bool has_root);

/* For the format's `review`, and after the last. Without a need for marks, they do nothing. */
void waits_review(struct waits *waits, struct sink *sink, const struct emitted *stacks, size_t count);
void waits_finish(struct waits *waits, struct sink *sink);
