/* What a perf.data file says about itself: its events, the machine and the binaries' build ids. The layouts are those
 * of Linux's include/uapi/linux/perf_event.h and tools/perf/Documentation/perf.data-file-format.txt. */
#pragma once

#include "collapse/io/source.h"
#include "collapse/symbols/architecture.h"
#include "collapse/symbols/build_id.h"
#include "core/cursor.h"
#include "core/map.h"
#include "core/names.h"

enum sample_field {
    SAMPLE_IP = 1 << 0,
    SAMPLE_TID = 1 << 1,
    SAMPLE_TIME = 1 << 2,
    SAMPLE_ADDR = 1 << 3,
    SAMPLE_READ = 1 << 4,
    SAMPLE_CALLCHAIN = 1 << 5,
    SAMPLE_ID = 1 << 6,
    SAMPLE_CPU = 1 << 7,
    SAMPLE_PERIOD = 1 << 8,
    SAMPLE_STREAM_ID = 1 << 9,
    SAMPLE_RAW = 1 << 10,
    SAMPLE_BRANCH_STACK = 1 << 11,
    SAMPLE_REGS_USER = 1 << 12,
    SAMPLE_STACK_USER = 1 << 13,
    SAMPLE_IDENTIFIER = 1 << 16,
};

enum record_type {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_EXIT = 4,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    RECORD_SWITCH = 14,
    RECORD_SWITCH_CPU_WIDE = 15,
    RECORD_KSYMBOL = 17,
    RECORD_ATTR = 64, /* from here on they are perf's own, and not the kernel's */
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
};

enum { RECORD_HEADER_SIZE = 8, MODE_MASK = 7, MODE_KERNEL = 1, MODE_USER = 2 };

struct perf_record {
    struct slice body;
    uint32_t type;
    uint16_t misc;
};

/* Takes a record off the front of `bytes`. Returns false if not all of it is there, or if its header has an impossible
 * size or type, in which case `*is_damaged` is set. */
bool perf_take_record(struct slice *bytes, struct perf_record *record, bool *is_damaged);

/* Returns the size of the data that follows a record but is not included in its header's size. Few types have any. */
uint64_t perf_record_payload(const struct perf_record *record);

struct perf_event {
    /* `fields` has a sample_field bit for each field that the event's samples hold. */
    uint64_t fields, period, branch_fields, user_registers;
    struct slice name;
    bool is_tracepoint, tags_every_record;
    bool is_dummy; /* perf adds it to track mappings, and it takes no samples */
};

/* All zeros to start. */
struct recording {
    bool is_pipe_form, was_cut_short;
    uint64_t data_start, data_end; /* the end is UINT64_MAX if not known */
    const char *unsupported;       /* a feature of the recording that needs `perf script`, or NULL */

    struct slice machine; /* as `uname -m` prints it; empty if the recording does not say */
    enum architecture architecture;
    bool has_switch_records;
    bool has_stack_copies;  /* made with --call-graph dwarf */
    uint64_t described_end; /* the end of the last section read so far, in the file form */

    VEC(struct perf_event) events;
    struct map event_places; /* from an event's id to its index in `events`, plus 1 */
    struct slice release;
    struct names *built_paths;
    VEC(struct build_id) build_ids; /* indexed by the path's number in `built_paths` */
    struct arena texts;
};

/* Reads the recording's header, without consuming any of the source. The header has two forms: the pipe form, which
 * `perf record -o -` writes, and the file form, which needs a source with a `file_size`. Call recording_free()
 * afterwards, even on failure. */
bool recording_read(struct recording *recording, struct source *source, struct diag *diag);
void recording_free(struct recording *recording);

/* Remembers the path and build id in a BUILD_ID record. */
void recording_add_build_id(struct recording *recording, const struct perf_record *record);

/* Returns the build id that the recording gives for a path. Its size is 0 if there is none. */
struct build_id recording_build_id(const struct recording *recording, struct slice path);

/* Returns a string without the NULs that perf pads it with. */
static inline struct slice perf_string(struct slice padded)
{
    return slice_take_until(&padded, '\0');
}
