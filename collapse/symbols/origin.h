/* Where and when a recording was made. This is used to decide whether a file on this machine is the one that ran. */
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
    struct slice kernel_anchor; /* a kernel symbol that the recording gives the address of, such as `_text` */
    uint64_t kernel_anchor_address, kernel_end; /* where that symbol and the kernel's end were */
};

/* Sets `created_at` and `written_at` if `fd` is a regular file, and sets `clock_zero`. */
void origin_read_clocks(struct origin *origin, int fd);

static inline void origin_saw_time(struct origin *origin, uint64_t sample_time)
{
    if (!origin->first_time)
        origin->first_time = sample_time;
}

/* The earliest and latest that something can have happened, in nanoseconds since 1970. */
struct time_span {
    int64_t earliest, latest;
};

/* Converts a time by perf's clock to calendar time. perf gives the time 0 to whatever existed before it started, and
 * that is taken as the time of the first sample. */
struct time_span origin_when(const struct origin *origin, uint64_t time);

/* Whether the recording was made under the kernel release that is running now. */
bool origin_is_running_release(const struct origin *origin);
