/* What is known of where and when a recording was made. Files are judged against it. */
#pragma once

#include "core/slice.h"

/* Times are nanoseconds since 1970 unless they are said to be by perf's clock, and 0 if they are not known. */
struct origin {
    const char *symfs; /* a folder of copies of the binaries, or "" */
    bool is_live;      /* the recording is being made now, on this machine */

    int64_t created_at, written_at; /* of the recording's own file */
    int64_t clock_zero;             /* when perf's clock read 0 in this boot */
    uint64_t first_time;            /* of the first sample, by perf's clock */

    struct slice release;       /* of the kernel that ran; empty if not known */
    struct slice kernel_anchor; /* a symbol, and where it was */
    uint64_t kernel_anchor_address, kernel_end;
};

/* Notes the times of the recording's file, if `fd` is one, and sets perf's clock against the calendar. */
void origin_read_clocks(struct origin *origin, int fd);

static inline void origin_saw_time(struct origin *origin, uint64_t sample_time)
{
    if (!origin->first_time)
        origin->first_time = sample_time;
}

/* The span of calendar time in which perf's clock showed a time. */
struct time_span {
    int64_t earliest, latest;
};

/* A time of 0, which perf gives to what was there before it started, stands for that of the first sample. */
struct time_span origin_when(const struct origin *origin, uint64_t time);

/* Whether the recording was made under the kernel release that is running now. */
bool origin_is_running_release(const struct origin *origin);
