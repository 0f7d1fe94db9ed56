/* The perf maps that JITs write to /tmp/perf-PID.map, with lines such as `7f2c4e1000 1a0 LazyCompile:*fibonacci`. */
#pragma once

#include "collapse/symbols/binary.h"

/* Fills `binary->jit` from /proc, if the process still runs, and opens the process's /tmp. `started` is the time of its
 * fork or exec by perf's clock, or 0. */
void jit_find_process(struct binary *binary, uint64_t started);

/* Opens the map if it exists by now, and keeps it open, because some JITs delete their map when they exit. */
void jit_hold_map(struct binary *binary);

/* Reads the map into the binary's symbols. A map that another process or user wrote is refused, and `problem` says
 * so. */
void load_jit_symbols(struct binary *binary);
