/* The perf maps that JITs write to /tmp/perf-PID.map, with lines such as `7f2c4e1000 1a0 LazyCompile:*fibonacci`. */
#pragma once

#include "collapse/symbols/binary.h"

/* Learns what /proc says of the process, if it still runs, and takes hold of its /tmp. `started` is the time of its
 * fork or exec by perf's clock, or 0. */
void jit_find_process(struct binary *binary, uint64_t started);

/* Takes hold of the map if it is there by now, since some JITs delete theirs when they end. */
void jit_hold_map(struct binary *binary);

void load_jit_symbols(struct binary *binary);
