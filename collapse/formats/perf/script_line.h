/* The grammar of single lines of `perf script`. */
#pragma once

#include "collapse/formats/perf/naming.h"

/* What shows where the arbitrary thread name in a header ends. -F can remove each. */
enum anchor { ANCHOR_NONE, ANCHOR_EVENT, ANCHOR_TIME };

/* `COMM [PID/]TID [CPU] [MISC] TIME: PERIOD EVENT: REST`. A column that is absent is empty. */
struct perf_header {
    struct slice thread; /* all before TIME */
    struct slice time, period, event, rest;
};

struct perf_thread {
    struct slice comm, pid, tid;
};

/* False if the line has no such anchor. Any line reads under ANCHOR_NONE. */
bool perf_read_header(struct slice line, enum anchor anchor, struct perf_header *header);

/* Splits a header's `thread`. Without `has_ids`, a final number is part of the name. */
struct perf_thread perf_read_thread(struct slice text, bool has_ids);

/* A header's `time` in nanoseconds, or NO_TIME if it has none or one too large. */
uint64_t perf_read_time(struct slice time);

/* `ADDRESS SYMBOL[+0xOFFSET] (MODULE)` */
bool perf_read_frame(struct slice line, struct perf_frame *frame);

/* The frame that a header's `rest` ends in when there are no call chains, or nothing. */
struct slice perf_find_frame(struct slice rest);

/* The column after a line's first word if that is a hexadecimal number, else 0. */
size_t perf_address_end(struct slice line);

/* `  file.c:41`, or `  libc.so.6[2724a]` where there is no line */
bool perf_is_source_line(struct slice line);
