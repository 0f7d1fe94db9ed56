#include "collapse/formats/perf/record_marks.h"

enum activity perf_record_activity(const struct recording *recording, const struct perf_record *record,
                                   struct perf_sample *mark)
{
    enum { IS_OUT = 1 << 13, IS_PREEMPTED = 1 << 14 };
    struct cursor cursor = {record->body};
    if (record->type == RECORD_EVENT_TYPE && slice_is(perf_string(slice_from(record->body, 8)), TIME_RECORD_NAME)) {
        *mark = (struct perf_sample){.time_ns = cursor_u64(&cursor)};
        return RECORDING_LASTS;
    }
    if (record->type >= RECORD_ATTR || !perf_read_trailer(recording, record, mark))
        return NOTHING_KNOWN;
    if (record->type == RECORD_COMM && !mark->time_ns) { /* perf lists existing threads with a time of 0 */
        mark->pid = cursor_u32(&cursor);
        mark->tid = cursor_u32(&cursor);
        mark->time_ns = NO_TIME;
        return THREAD_EXISTED;
    }
    switch (mark->time_ns ? record->type : 0) {
    case RECORD_SWITCH:
    case RECORD_SWITCH_CPU_WIDE:
        return !(record->misc & IS_OUT)      ? THREAD_RESUMED
               : record->misc & IS_PREEMPTED ? THREAD_PREEMPTED
                                             : THREAD_BLOCKED;
    case RECORD_COMM:
        return THREAD_RUNS;
    case RECORD_FORK:
    case RECORD_EXIT:
        mark->pid = cursor_u32(&cursor);
        cursor_u32(&cursor); /* the parent's pid */
        mark->tid = cursor_u32(&cursor);
        return record->type == RECORD_FORK ? THREAD_FORKED : THREAD_ENDED;
    case RECORD_LOST:
        return RECORDS_LOST;
    default:
        return NOTHING_KNOWN;
    }
}
