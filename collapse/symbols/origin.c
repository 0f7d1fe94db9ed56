#include "collapse/symbols/origin.h"

#include "collapse/symbols/files.h"
#include "core/alloc.h"
#include "core/wall_recording.h"

#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

void origin_read_clocks(struct origin *origin, int fd)
{
    struct statx file;
    if (statx(fd, "", AT_EMPTY_PATH, STATX_TYPE | STATX_MTIME | STATX_BTIME, &file) == 0 && S_ISREG(file.stx_mode)) {
        origin->written_at = nanoseconds_of((struct timespec){file.stx_mtime.tv_sec, file.stx_mtime.tv_nsec});
        if (file.stx_mask & STATX_BTIME)
            origin->created_at = nanoseconds_of((struct timespec){file.stx_btime.tv_sec, file.stx_btime.tv_nsec});
    }
    uint64_t time = perf_clock_now();
    origin->clock_zero = time ? nanoseconds_now(CLOCK_REALTIME) - (int64_t)time : 0;
}

struct time_span origin_when(const struct origin *origin, uint64_t time)
{
    /* NTP speeds up or slows down the calendar's clock by at most one part in 2000. */
    enum { DRIFT = 2000, READING_ERROR_NS = 1000000 };
    int64_t now = nanoseconds_now(CLOCK_REALTIME), end = origin->written_at ? origin->written_at : now;
    time = time ? time : origin->first_time;
    if (origin->clock_zero && time && time < INT64_MAX / 2) {
        int64_t when = origin->clock_zero + (int64_t)time, error = READING_ERROR_NS + MAX(now - when, 0) / DRIFT;
        /* If the result lies after the recording was written, the machine has been restarted since, and it is
         * meaningless. */
        if (when - error <= end + FILE_TIME_STEP_NS)
            return (struct time_span){when - error, MIN(when + error, end)};
    }
    return (struct time_span){0, end};
}

bool origin_is_running_release(const struct origin *origin)
{
    struct utsname system;
    return origin->is_live || (uname(&system) == 0 && slice_is(origin->release, system.release));
}
