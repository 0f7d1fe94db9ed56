/* Reads a finished profile as if it were an input: one that was unpacked from a graph, or that the library holds. */
#pragma once

#include "collapse/sink.h"

/* Emits all of the profile's stacks. Their times count from `start_ns`. A metric that has no name is emitted as the
 * sink's current metric. */
void replay_profile(struct sink *sink, const struct profile *profile, uint64_t start_ns);
