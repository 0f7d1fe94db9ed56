#include "collapse/formats/perf/sample.h"

static size_t words_of(uint64_t fields, uint64_t these)
{
    return (size_t)__builtin_popcountll(fields & these);
}

static uint64_t word_at(struct slice body, size_t index)
{
    return cursor_u64(&(struct cursor){slice_from(body, index * 8)});
}

/* Returns the event that a record belongs to, or NULL for a sample with an unknown id. All events of a recording keep
 * the id at the same position, so the first event's fields show where it is. */
static const struct perf_event *event_of(const struct recording *recording, const struct perf_record *record)
{
    const struct perf_event *first = recording->events.items;
    uint64_t fields = first->fields;
    if (recording->events.count == 1 || !(fields & (SAMPLE_IDENTIFIER | SAMPLE_ID)))
        return first;
    size_t from_start =
        fields & SAMPLE_IDENTIFIER ? 0 : words_of(fields, SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR);
    size_t from_end = fields & SAMPLE_IDENTIFIER ? 1 : 1 + words_of(fields, SAMPLE_STREAM_ID | SAMPLE_CPU);
    uint64_t id = word_at(record->body, record->type == RECORD_SAMPLE ? from_start : record->body.size / 8 - from_end);
    uint32_t place = map_get(&recording->event_places, id);
    return place ? first + place - 1 : id && record->type == RECORD_SAMPLE ? NULL : first;
}

uint64_t perf_record_time(const struct recording *recording, const struct perf_record *record)
{
    const struct perf_event *event = event_of(recording, record);
    if (!event || !(event->fields & SAMPLE_TIME))
        return 0;
    if (record->type == RECORD_SAMPLE)
        return word_at(record->body, words_of(event->fields, SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID));
    size_t from_end = 1 + words_of(event->fields, SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER);
    return event->tags_every_record ? word_at(record->body, record->body.size / 8 - from_end) : 0;
}

bool perf_read_trailer(const struct recording *recording, const struct perf_record *record, struct perf_sample *sample)
{
    const struct perf_event *event = event_of(recording, record);
    size_t words = words_of(event->fields,
                            SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER);
    if (!event->tags_every_record || words_of(event->fields, SAMPLE_TID | SAMPLE_TIME) < 2 ||
        record->body.size < words * 8)
        return false;
    struct cursor cursor = {slice_from(record->body, record->body.size - words * 8)};
    *sample = (struct perf_sample){0};
    sample->pid = cursor_u32(&cursor);
    sample->tid = cursor_u32(&cursor);
    sample->time_ns = cursor_u64(&cursor);
    return true;
}

static struct slice take_words(struct cursor *cursor, uint64_t count)
{
    return cursor_bytes(cursor, MIN(count, UINT32_MAX) * 8);
}

static void skip_branches(struct cursor *cursor, uint64_t branch_fields)
{
    enum { HAS_INDEX = 1 << 17, HAS_COUNTERS = 1 << 19 };
    uint64_t count = cursor_u64(cursor);
    take_words(cursor, words_of(branch_fields, HAS_INDEX) +
                           MIN(count, UINT32_MAX) * (3 + words_of(branch_fields, HAS_COUNTERS)));
}

static void read_user_state(struct cursor *cursor, const struct perf_event *event, struct perf_sample *sample)
{
    enum { NO_REGISTERS, REGISTERS_32 };
    uint64_t abi = event->fields & SAMPLE_REGS_USER ? cursor_u64(cursor) : NO_REGISTERS;
    sample->is_32_bit = abi == REGISTERS_32;
    if (abi != NO_REGISTERS)
        sample->registers = take_words(cursor, words_of(event->user_registers, UINT64_MAX));
    if (!(event->fields & SAMPLE_STACK_USER))
        return;
    sample->stack = cursor_bytes(cursor, cursor_u64(cursor));
    if (sample->stack.size)
        sample->stack = slice_first(sample->stack, cursor_u64(cursor));
}

/* Since about Linux 6.16, perf's --off-cpu has BPF write each wait as raw data. The sample's own fields are then those
 * of whichever thread was leaving the processor. */
static bool is_raw_wait(const struct perf_event *event)
{
    return (event->fields & (SAMPLE_RAW | SAMPLE_CALLCHAIN)) == SAMPLE_RAW && slice_starts(event->name, "offcpu-time");
}

static bool read_raw_wait(struct perf_sample *sample)
{
    struct cursor cursor = {sample->raw};
    sample->pid = cursor_u32(&cursor);
    sample->tid = cursor_u32(&cursor);
    sample->period = cursor_u64(&cursor);
    sample->chain = take_words(&cursor, cursor_u64(&cursor));
    return !cursor.overrun;
}

bool perf_read_sample(const struct recording *recording, const struct perf_record *record, struct perf_sample *sample)
{
    const struct perf_event *event = event_of(recording, record);
    if (!event)
        return false;
    uint64_t fields = event->fields;
    struct cursor cursor = {record->body};
    *sample = (struct perf_sample){(size_t)(event - recording->events.items), .pid = UINT32_MAX, .tid = UINT32_MAX,
                                   .mode = record->misc & MODE_MASK};
    take_words(&cursor, words_of(fields, SAMPLE_IDENTIFIER));
    sample->ip = fields & SAMPLE_IP ? cursor_u64(&cursor) : 0;
    if (fields & SAMPLE_TID) {
        sample->pid = cursor_u32(&cursor);
        sample->tid = cursor_u32(&cursor);
    }
    sample->time_ns = fields & SAMPLE_TIME ? cursor_u64(&cursor) : UINT64_MAX;
    take_words(&cursor, words_of(fields, SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU));
    sample->period = fields & SAMPLE_PERIOD ? cursor_u64(&cursor) : event->period;
    if (fields & SAMPLE_CALLCHAIN)
        sample->chain = take_words(&cursor, cursor_u64(&cursor));
    if (fields & SAMPLE_RAW)
        sample->raw = cursor_bytes(&cursor, cursor_u32(&cursor));
    if (fields & SAMPLE_BRANCH_STACK)
        skip_branches(&cursor, event->branch_fields);
    read_user_state(&cursor, event, sample);
    return !cursor.overrun && (!is_raw_wait(event) || read_raw_wait(sample));
}
