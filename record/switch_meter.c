#include "record/switch_meter.h"

#include "core/cursor.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

enum { RECORD_LOST = 2, RECORD_SWITCH = 14, RECORD_ATTR = 64, RECORD_TRACING_DATA = 66 };

/* perf describes its events in the order of its command line, where WHOLE_SWITCH_EVENT is second, after cpu-clock. */
enum { SWITCH_EVENT_NUMBER = 2 };

/* At 32 KiB each, the stacks of more switches than this are over 250 MB a second, and perf soon loses records. */
enum { MOST_SWITCHES_A_SECOND = 8000 };

/* The rate is measured over this many switches, so that a shorter burst does not count. */
enum { WINDOW_SWITCHES = 1000 };

/* Returns false if `start` does not yet hold enough of a record to know its length. Otherwise it sets `*type` and
 * `to_skip`, and empties `start`. */
static bool read_start(struct switch_meter *meter, uint32_t *type)
{
    struct cursor cursor = {{meter->start, meter->start_size}};
    *type = cursor_u32(&cursor);
    uint64_t length = cursor_u32(&cursor) >> 16;
    if (*type == RECORD_TRACING_DATA)
        length += cursor_u32(&cursor);
    if (cursor.overrun)
        return false;
    /* The file's own header is no record, but has a fixed length too. */
    if (memcmp(meter->start, "PERFILE2", 8) == 0)
        length = PIPE_FORM_HEADER_SIZE;
    meter->to_skip = length - MIN(length, meter->start_size);
    meter->start_size = 0;
    return true;
}

bool switch_meter_add(struct switch_meter *meter, struct slice bytes, double now_ms)
{
    bool is_too_fast = false;
    for (;;) {
        if (meter->is_in_switch_event)
            buffer_add(&meter->switch_event, slice_first(bytes, meter->to_skip));
        if (meter->to_skip >= bytes.size)
            break;
        meter->start[meter->start_size++] = bytes.data[meter->to_skip];
        bytes = slice_from(bytes, meter->to_skip + 1);
        meter->to_skip = 0;
        uint32_t type;
        if (!read_start(meter, &type))
            continue;
        meter->is_in_switch_event = type == RECORD_ATTR && ++meter->events == SWITCH_EVENT_NUMBER;
        is_too_fast |= type == RECORD_LOST;
        /* Each switch has a record for going out, and one for coming back. */
        if (type == RECORD_SWITCH && ++meter->switches == 2 * WINDOW_SWITCHES) {
            is_too_fast |= now_ms - meter->since_ms < 1e3 * WINDOW_SWITCHES / MOST_SWITCHES_A_SECOND;
            meter->switches = 0;
        }
        if (!meter->switches)
            meter->since_ms = now_ms;
    }
    meter->to_skip -= bytes.size;
    return is_too_fast;
}

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

/* Whether a descriptor's id belongs to WHOLE_SWITCH_EVENT. Its ATTR record holds the event's settings, which include
 * their own size, and then the id of each of its descriptors. */
static bool is_switch_event(const struct switch_meter *meter, uint64_t id)
{
    struct slice body = buffer_slice(&meter->switch_event);
    struct cursor ids = {slice_from(body, cursor_u32(&(struct cursor){slice_from(body, 4)}))};
    while (ids.rest.size >= sizeof id)
        if (cursor_u64(&ids) == id)
            return true;
    return false;
}

void switch_meter_turn_off(const struct switch_meter *meter, pid_t perf)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%ld/fd", (long)perf);
    DIR *folder = opendir(path);
    if (!folder)
        return;
    int process = (int)syscall(SYS_pidfd_open, perf, 0);
    for (const struct dirent *entry; process >= 0 && (entry = readdir(folder));) {
        uint64_t number, id;
        int fd =
            slice_to_u64(slice_of(entry->d_name), &number) ? (int)syscall(SYS_pidfd_getfd, process, number, 0) : -1;
        if (fd < 0)
            continue;
        if (ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0 && is_switch_event(meter, id))
            ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
        close(fd);
    }
    if (process >= 0)
        close(process);
    closedir(folder);
}
#else
void switch_meter_turn_off(const struct switch_meter *meter, pid_t perf)
{
}
#endif
