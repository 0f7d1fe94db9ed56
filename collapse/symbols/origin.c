#include "collapse/symbols/origin.h"

#include "collapse/symbols/files.h"
#include "core/alloc.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

/* No call reads the clock that stamps perf's records, and it drifts from those that can be read. So this has the
 * kernel stamp one record: that of a page fault of our own. Gives 0 if that is not permitted. */
static uint64_t read_perf_clock(void)
{
    struct perf_event_attr faults = {.type = PERF_TYPE_SOFTWARE,
                                     .size = sizeof faults,
                                     .config = PERF_COUNT_SW_PAGE_FAULTS,
                                     .sample_period = 1,
                                     .sample_type = PERF_SAMPLE_TIME,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1};
    int fd = (int)syscall(SYS_perf_event_open, &faults, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return 0;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *ring = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    char *untouched = mmap(NULL, page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint64_t time = 0;
    if (ring != MAP_FAILED && untouched != MAP_FAILED) {
        *(volatile char *)untouched = 1;
        time = *(volatile uint64_t *)(ring + page + sizeof(struct perf_event_header));
    }
    if (ring != MAP_FAILED)
        munmap(ring, 2 * page);
    if (untouched != MAP_FAILED)
        munmap(untouched, page);
    close(fd);
    return time;
}

void origin_read_clocks(struct origin *origin, int fd)
{
    struct statx file;
    if (statx(fd, "", AT_EMPTY_PATH, STATX_TYPE | STATX_MTIME | STATX_BTIME, &file) == 0 && S_ISREG(file.stx_mode)) {
        origin->written_at = nanoseconds_of((struct timespec){file.stx_mtime.tv_sec, file.stx_mtime.tv_nsec});
        if (file.stx_mask & STATX_BTIME)
            origin->created_at = nanoseconds_of((struct timespec){file.stx_btime.tv_sec, file.stx_btime.tv_nsec});
    }
    uint64_t time = read_perf_clock();
    origin->clock_zero = time ? nanoseconds_now(CLOCK_REALTIME) - (int64_t)time : 0;
}

uint64_t origin_perf_time(const struct origin *origin)
{
    return origin->clock_zero ? (uint64_t)(nanoseconds_now(CLOCK_REALTIME) - origin->clock_zero) : 0;
}

struct time_span origin_when(const struct origin *origin, uint64_t time)
{
    /* NTP bends the calendar's clock by at most one part in 2000. */
    enum { DRIFT = 2000, READING_ERROR_NS = 1000000 };
    int64_t now = nanoseconds_now(CLOCK_REALTIME), end = origin->written_at ? origin->written_at : now;
    time = time ? time : origin->first_time;
    if (origin->clock_zero && time && time < INT64_MAX / 2) {
        int64_t when = origin->clock_zero + (int64_t)time, error = READING_ERROR_NS + MAX(now - when, 0) / DRIFT;
        /* A time after the recording's end shows that it is of another boot. */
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
