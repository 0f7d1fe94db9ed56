/* Writes a perf.data in the pipe form, of kinds that a test cannot record. Each line of input is one record:
 *
 *     KIND TID MILLISECONDS NUMBER
 *
 * KIND is one of these:
 *
 *     comm                 names the thread: thread 7 becomes t7, and is a process of its own
 *     run                  a sample of NUMBER milliseconds on the processor
 *     in, out, preempt     a switch. With `wide-` before it, a whole processor's switch to or from thread NUMBER
 *     lost, lost-in-total  NUMBER records were lost at this time, or in the whole recording
 *     summed               a sample of perf's --off-cpu, for NUMBER milliseconds of waiting
 *
 * `summed` needs the argument `old` or `new`, which chooses between the two layouts that perf has used for it. */
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { CLOCK = 1, OFF_CPU, ATTR_RECORD = 64, UPDATE_RECORD = 78, UPDATES_NAME = 2, MS = 1000000 };

#define PUT(type, misc, ...) put(type, misc, (uint64_t[]){__VA_ARGS__}, sizeof(uint64_t[]){__VA_ARGS__})

static void put(uint32_t type, uint16_t misc, const void *body, size_t size)
{
    struct perf_event_header header = {type, misc, (uint16_t)(sizeof header + size)};
    fwrite(&header, sizeof header, 1, stdout);
    fwrite(body, size, 1, stdout);
}

static void put_event(uint64_t id, uint64_t config, uint64_t more_fields, const char *name, bool has_switches)
{
    struct {
        struct perf_event_attr attr;
        uint64_t id;
    } event = {
        {.type = PERF_TYPE_SOFTWARE,
         .size = sizeof event.attr,
         .config = config,
         .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | more_fields,
         .sample_id_all = 1,
         .context_switch = has_switches},
        id};
    put(ATTR_RECORD, 0, &event, sizeof event);
    uint64_t update[4] = {UPDATES_NAME, id};
    snprintf((char *)(update + 2), 2 * sizeof *update, "%s", name);
    put(UPDATE_RECORD, 0, update, sizeof update);
}

int main(int count, char **arguments)
{
    const char *layout = count > 1 ? arguments[1] : NULL;
    bool is_new = layout && !strcmp(layout, "new");
    fwrite("PERFILE2\x10\0\0\0\0\0\0", 16, 1, stdout);
    put_event(CLOCK, PERF_COUNT_SW_CPU_CLOCK, PERF_SAMPLE_CALLCHAIN, "cpu-clock", !layout);
    if (layout)
        put_event(OFF_CPU, PERF_COUNT_SW_BPF_OUTPUT, is_new ? PERF_SAMPLE_RAW : PERF_SAMPLE_CALLCHAIN, "offcpu-time",
                  false);
    char kind[16];
    for (unsigned long tid, ms, number; scanf("%15s %lu %lu %lu", kind, &tid, &ms, &number) == 4;) {
        uint64_t ids = tid << 32 | tid, time = ms * MS, name = 0;
        uint16_t direction = strstr(kind, "preempt") ? PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT
                             : strstr(kind, "out")   ? PERF_RECORD_MISC_SWITCH_OUT
                                                     : 0;
        snprintf((char *)&name, sizeof name, "t%u", (uint16_t)tid);
        if (!strcmp(kind, "comm")) {
            PUT(PERF_RECORD_COMM, 0, ids, name, ids, time, CLOCK);
        } else if (!strcmp(kind, "run")) {
            PUT(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, CLOCK, ids, time, number * MS, 2, PERF_CONTEXT_USER, 0x1000);
        } else if (!strcmp(kind, "lost")) {
            PUT(PERF_RECORD_LOST, 0, CLOCK, number, ids, time, CLOCK);
        } else if (!strcmp(kind, "lost-in-total")) {
            PUT(PERF_RECORD_LOST_SAMPLES, 0, number, 0, 0, CLOCK);
        } else if (!strcmp(kind, "summed") && is_new) {
            /* The sample is thread 1's. Its raw data is a 32-bit size, ids, the wait, the chain, and padding. */
            uint64_t body[10] = {OFF_CPU, 1ULL << 32 | 1, time, 1, 44},
                     raw[] = {ids, number * MS, 2, PERF_CONTEXT_USER, 0x1000};
            memcpy((char *)(body + 4) + 4, raw, sizeof raw);
            put(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, body, sizeof body);
        } else if (!strcmp(kind, "summed")) {
            PUT(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, OFF_CPU, ids, (~0ULL << 32) + ms, number * MS, 2,
                PERF_CONTEXT_USER, 0x1000);
        } else if (strstr(kind, "wide")) {
            PUT(PERF_RECORD_SWITCH_CPU_WIDE, direction, number << 32 | number, ids, time, CLOCK);
        } else {
            PUT(PERF_RECORD_SWITCH, direction, ids, time, CLOCK);
        }
    }
    return 0;
}
