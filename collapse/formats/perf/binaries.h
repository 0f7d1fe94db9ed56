/* Setting up a recording's binaries, and telling the user in the end what was wrong with them. */
#pragma once

#include "collapse/formats/perf/recording.h"
#include "collapse/sink.h"
#include "collapse/symbols/store.h"

/* Returns a new store for the recording's binaries. The caller frees it with binaries_free(). */
struct binaries *perf_binaries_begin(const struct recording *recording, struct sink *sink);

/* Call this after the last sample. It names the JIT frames that had to wait, and reports each binary's problems. It
 * does not free the binaries. */
void perf_binaries_finish(struct binaries *binaries, struct sink *sink);
