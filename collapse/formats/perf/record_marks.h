/* What perf.data's records, other than samples, say that threads do. */
#pragma once

#include "collapse/formats/perf/sample.h"
#include "collapse/formats/perf/scheduler.h"

enum { RECORD_EVENT_TYPE = 65 };
#define TIME_RECORD_NAME "flashover:time"

/* A thread that hangs makes no records, so --wall adds one of these where the recording begins and ends. It has the
 * type and layout of PERF_RECORD_HEADER_EVENT_TYPE, which perf no longer writes, and passes over when it reads. */
struct time_record {
    uint32_t type;
    uint16_t misc, size;
    uint64_t time_ns;
    char name[16];
};

static inline struct time_record perf_time_record(uint64_t time_ns)
{
    return (struct time_record){RECORD_EVENT_TYPE, 0, sizeof(struct time_record), time_ns, TIME_RECORD_NAME};
}

/* Gives the thread and the time in `mark`. */
enum activity perf_record_activity(const struct recording *recording, const struct perf_record *record,
                                   struct perf_sample *mark);
