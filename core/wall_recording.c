#include "core/wall_recording.h"

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* No call reads the clock that stamps perf's records, and it drifts from those that can be read. So this has the
 * kernel stamp one record: that of a page fault of our own. Gives 0 if that is not permitted. */
uint64_t perf_clock_now(void)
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
#else
uint64_t perf_clock_now(void)
{
    return 0;
}
#endif
