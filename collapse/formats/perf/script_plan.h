/* Which columns the text of `perf script` has, and so what each of its lines is. */
#pragma once

#include "collapse/formats/perf/script_line.h"
#include "collapse/reader.h"

/* A frame line is a tab and an address 16 wide; a frame on its header's line ends one blank and 16 from the last. */
enum { FRAME_ADDRESS_END = 17 };

struct script_plan {
    enum anchor anchor;
    bool has_comm, has_ids, has_periods, has_events, has_chains;
    bool pads_headers; /* with a final blank, as perf does; an editor may have trimmed that */
    bool needs_marks;
    struct waits *waits;
    struct binaries *binaries; /* for --inline, or NULL */
};

bool perf_is_bookkeeping(struct slice line);

bool perf_is_comment(struct slice line);

/* With no anchor, headers and frames differ only in their indentation. */
bool perf_is_indented_frame(struct slice line);

/* Old versions of perf do not indent frames, but always give the module. */
bool perf_is_frame_line(struct slice line);

/* A header with columns enough to be one, whatever the plan. */
bool perf_read_evident_header(struct slice line, struct perf_header *header);

bool perf_is_telling(struct slice line);

/* Whether the line is a header, whatever lies around it. */
bool perf_read_sure_header(const struct script_plan *plan, struct slice line, struct perf_header *header);

/* Any text could pass for a header that has no anchor, but the kernel keeps thread names short. */
bool perf_read_bare_header(const struct script_plan *plan, struct slice line, struct perf_header *header);

enum match perf_script_probe(const struct head *head);

/* One header can be ambiguous, but a recording keeps its columns throughout. */
struct script_plan perf_find_plan(const struct head *head);
