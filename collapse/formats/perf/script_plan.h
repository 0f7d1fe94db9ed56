/* Which columns the text of `perf script` has, and so what each of its lines is. */
#pragma once

#include "collapse/formats/perf/script_line.h"
#include "collapse/reader.h"

/* The offset at which a frame's address ends: after a tab and a column 16 wide. A frame on its header's line has a
 * blank in place of the tab, so it ends equally far from the previous column. */
enum { FRAME_ADDRESS_END = 17 };

struct script_plan {
    enum anchor anchor;
    bool has_comm, has_ids, has_periods, has_events, has_chains;
    bool pads_headers; /* headers end in a blank, as perf writes them; an editor may have trimmed it */
    bool needs_marks;
    struct waits *waits;
    struct binaries *binaries; /* for --inline, or NULL */
};

/* Whether the text is a record other than a sample, such as `PERF_RECORD_MMAP`. */
bool perf_is_bookkeeping(struct slice line);

bool perf_is_comment(struct slice line);

/* Whether a line is an address that is indented as perf indents frames. When headers have no anchor, only this tells
 * the two apart. */
bool perf_is_indented_frame(struct slice line);

/* Whether a line is a frame, indented or not. Old versions of perf do not indent frames, but they always give the
 * module. */
bool perf_is_frame_line(struct slice line);

/* Reads a header that has a thread id, a time and an event. Such a line is a header whatever the plan says. */
bool perf_read_evident_header(struct slice line, struct perf_header *header);

bool perf_is_telling(struct slice line);

/* Reads a line that is certainly a header under this plan, so that the lines around it need not be looked at. */
bool perf_read_sure_header(const struct script_plan *plan, struct slice line, struct perf_header *header);

/* Reads a header that has no anchor. Almost any text could pass for one, so the thread's name must be within the
 * kernel's limit of 15 bytes. */
bool perf_read_bare_header(const struct script_plan *plan, struct slice line, struct perf_header *header);

enum match perf_script_probe(const struct head *head);

/* Works out which columns the input has. A single header can be ambiguous, but all the headers of a recording have the
 * same columns, so the lines of the head vote. */
struct script_plan perf_find_plan(const struct head *head);
