/* Setting up a recording's binaries, and telling the user in the end what was wrong with them. */
#pragma once

#include "collapse/formats/perf/recording.h"
#include "collapse/sink.h"
#include "collapse/symbols/store.h"

struct binaries *perf_binaries_begin(const struct recording *recording, struct sink *sink);

/* After the last sample. The binaries are still the caller's to free. */
void perf_binaries_finish(struct binaries *binaries, struct sink *sink);
