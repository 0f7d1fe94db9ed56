#include "core/system.h"

#include "core/buffer.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#ifdef __linux__
#include <sched.h>

static struct slice read_small_file(const char *path, char *text, size_t room)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return SLICE("");
    ssize_t size = read(fd, text, room);
    close(fd);
    return (struct slice){text, size > 0 ? (size_t)size : 0};
}

static unsigned within_quota(unsigned processors, struct slice quota_text, struct slice period_text)
{
    uint64_t quota, period;
    if (!slice_to_u64(slice_take_line(&quota_text), &quota) || !slice_to_u64(slice_take_line(&period_text), &period) ||
        !period)
        return processors;
    return (unsigned)MIN(processors, MAX((quota + period - 1) / period, 1));
}

static unsigned within_cgroup(unsigned processors)
{
    char groups[4096], first[64], second[64];
    processors = within_quota(processors, read_small_file("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", first, sizeof first),
                              read_small_file("/sys/fs/cgroup/cpu/cpu.cfs_period_us", second, sizeof second));
    /* In version 2, a quota on any group above ours binds us too. */
    struct slice group = SLICE("");
    slice_cut(read_small_file("/proc/self/cgroup", groups, sizeof groups), "0::", NULL, &group);
    group = slice_take_line(&group);
    struct buffer path = {0};
    do {
        path.size = 0;
        buffer_printf(&path, "/sys/fs/cgroup%.*s/cpu.max", (int)group.size, group.data);
        struct slice limit = read_small_file(buffer_string(&path), first, sizeof first);
        struct slice quota = slice_take_until(&limit, ' ');
        processors = within_quota(processors, quota, limit);
    } while (slice_cut_last(group, "/", &group, NULL));
    buffer_free(&path);
    return processors;
}
#endif

unsigned system_processors(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return within_cgroup((unsigned)CPU_COUNT(&allowed));
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

unsigned system_terminal_width(int fd)
{
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void system_widen_pipe(int fd)
{
#ifdef F_SETPIPE_SZ
    fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#endif
}

#ifdef __x86_64__
#include <immintrin.h>

/* Lines are too short for memchr, whose branch on their length is mispredicted every time. */
__attribute__((target("avx2,bmi,popcnt"))) static size_t find_newlines_avx2(const char **start, const char *end,
                                                                            const char **places, size_t room)
{
    const __m256i newline = _mm256_set1_epi8('\n');
    const char *at = *start;
    size_t count = 0;
    for (; end - at >= 64 && count + 66 <= room; at += 64) {
        uint32_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)at), newline));
        uint32_t high =
            (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(at + 32)), newline));
        uint64_t found = (uint64_t)high << 32 | low;
        const char **next = places + count;
        count += (size_t)_mm_popcnt_u64(found);
        do { /* writes past the count are harmless, and save the branches */
            *next++ = at + _tzcnt_u64(found);
            found = _blsr_u64(found);
            *next++ = at + _tzcnt_u64(found);
            found = _blsr_u64(found);
            *next++ = at + _tzcnt_u64(found);
            found = _blsr_u64(found);
        } while (found);
    }
    *start = at;
    return count;
}
#endif

size_t system_find_newlines(const char **start, const char *end, const char **places, size_t room)
{
    size_t count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
        count = find_newlines_avx2(start, end, places, room);
    if (count)
        return count;
#endif
    while (count < room && *start < end) {
        const char *found = memchr(*start, '\n', (size_t)(end - *start));
        *start = found ? found + 1 : end;
        if (found)
            places[count++] = found;
    }
    return count;
}
