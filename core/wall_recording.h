/* What the recorder and the reader of a --wall recording agree on. */
#pragma once

#include <stdint.h>

/* The names that --wall gives to the perf events which take a stack at each context switch. The second event copies
 * only the innermost part of the stack, and is used while the first is turned off. */
#define WHOLE_SWITCH_EVENT "switch-stack"
#define SHORT_SWITCH_EVENT "switch-stack-short"

enum { RECORD_EVENT_TYPE = 65 };
#define TIME_RECORD_NAME "flashover:time"

/* A thread that hangs makes no records, so --wall adds one of these where the recording begins and ends. It has the
 * type and layout of PERF_RECORD_HEADER_EVENT_TYPE, which perf no longer writes, and ignores when it reads. */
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

/* The time by the clock that stamps perf's records, or 0 if it cannot be read. */
uint64_t perf_clock_now(void);
