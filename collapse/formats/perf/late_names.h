/* JIT frames of a live recording. A JIT may write its map only as it exits, long after its samples were read. So each
 * address gets a stand-in frame, and the stand-ins are named at the end. */
#pragma once

#include "collapse/sink.h"
#include "collapse/symbols/store.h"

/* Reads the JITs' maps, and replaces each stand-in with its real name. Call it after the last sample. It does nothing
 * unless the input is live. */
void late_names_finish(struct sink *sink, struct binaries *binaries);

/* Pushes a stand-in, and gives its frame_traits. */
unsigned late_names_push(struct sink *sink, const struct binary *binary, uint64_t address, bool in_java);
