/* Works out the time that threads spend off the processor. The readers of perf's text and of perf.data emit "marks",
 * which are stacks with no weight that say what a thread did. This reviews the marks in order, and makes the metrics
 * `off-cpu` and `wall` from them. "Recording waits" in docs/recording.md has the rules. */
#pragma once

#include "collapse/formats/perf/scheduler.h"

struct waits *waits_new(void);
void waits_free(struct waits *waits);

/* Call this before any stack is emitted. Returns true if the reader must emit marks, which is when the input has signs
 * of switches or the user asks for one of the two metrics. */
bool waits_begin(struct waits *waits, struct sink *sink, bool has_switches, bool has_cpu_samples);

/* Whether an event's samples serve only to give waits their stacks. */
bool waits_absorb(const struct waits *waits, enum activity activity);

/* Emits the sink's stack as a sample. Readers use this for every sample, even if they emit no marks. Any worker may
 * call it. */
void waits_emit_sample(const struct waits *waits, struct sink *sink, enum activity activity, struct decimal weight);

/* Emits the stack as a mark, at the sink's time and on its thread. `has_root` says that its first frame names the
 * thread. Any worker may call it. */
void waits_mark(const struct waits *waits, struct sink *sink, enum activity activity, uint32_t tid, bool has_root);

/* Call these from the format's `review` and after the last review. They do nothing if waits_begin() returned false. */
void waits_review(struct waits *waits, struct sink *sink, const struct emitted *stacks, size_t count);
void waits_finish(struct waits *waits, struct sink *sink);
