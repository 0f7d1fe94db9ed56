/* The grammar of single lines of `perf script`. */
#pragma once

#include "collapse/formats/perf/naming.h"

/* A header starts with a thread's name, which may hold anything, so it is parsed outwards from an anchor: the time, or
 * else the event. `perf script -F` can leave out either. */
enum anchor { ANCHOR_NONE, ANCHOR_EVENT, ANCHOR_TIME };

/* `COMM [PID/]TID [CPU] [MISC] TIME: PERIOD EVENT: REST`. A column that is absent is empty. */
struct perf_header {
    struct slice thread; /* everything before TIME */
    struct slice time, period, event, rest;
};

struct perf_thread {
    struct slice comm, pid, tid;
};

/* Splits a header into its columns. Returns false if the line lacks that anchor; with ANCHOR_NONE it always
 * succeeds. */
bool perf_read_header(struct slice line, enum anchor anchor, struct perf_header *header);

/* Splits a header's `thread`. Without `has_ids`, a final number is part of the name. */
struct perf_thread perf_read_thread(struct slice text, bool has_ids);

/* A header's `time` in nanoseconds, or NO_TIME if it has none or one too large. */
uint64_t perf_read_time(struct slice time);

/* Splits a line of the form `ADDRESS SYMBOL[+0xOFFSET] (MODULE)`. Returns false if it does not start with an
 * address. */
bool perf_read_frame(struct slice line, struct perf_frame *frame);

/* In a recording without call chains, a sample's one frame is at the end of its header. This returns that part of the
 * header's `rest`, or an empty slice. */
struct slice perf_find_frame(struct slice rest);

/* If a line's first word is a hexadecimal number, returns the offset just past it. Otherwise returns 0. */
size_t perf_address_end(struct slice line);

/* Whether a line is one that -F +srcline prints under a frame: `shop.c:41`, or `libc.so.6[2724a]` if the line is not
 * known, indented by two spaces. */
bool perf_is_source_line(struct slice line);
