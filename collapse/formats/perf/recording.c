#include "collapse/formats/perf/recording.h"

#include <inttypes.h>
#include <sys/utsname.h>

enum feature {
    BUILD_IDS = 2,
    OS_RELEASE = 4,
    ARCHITECTURE = 6,
    EVENT_NAMES = 12,
    AUX_TRACE = 18,
    DIRECTORY = 24,
    FEATURE_COUNT = 256
};
enum { PIPE_HEADER_SIZE = 16, FILE_HEADER_SIZE = 104, MAX_SECTION_SIZE = 64 << 20, MAX_EVENTS = 1 << 16 };

#define AUX_TRACE_TEXT "a hardware trace, such as Intel PT"

bool perf_take_record(struct slice *bytes, struct perf_record *record, bool *is_damaged)
{
    struct cursor cursor = {*bytes};
    record->type = cursor_u32(&cursor);
    record->misc = cursor_u16(&cursor);
    uint64_t size = cursor_u16(&cursor);
    *is_damaged = !cursor.overrun && (size < RECORD_HEADER_SIZE || !record->type || record->type > 255);
    record->body = cursor_bytes(&cursor, size - RECORD_HEADER_SIZE);
    if (cursor.overrun || *is_damaged)
        return false;
    *bytes = cursor.rest;
    return true;
}

uint64_t perf_record_payload(const struct perf_record *record)
{
    struct cursor cursor = {record->body};
    return record->type == RECORD_TRACING_DATA ? cursor_u32(&cursor)
           : record->type == RECORD_AUXTRACE   ? cursor_u64(&cursor)
                                               : 0;
}

/* Returns perf's usual name for an event. It is replaced by the recording's own, unless that was cut short before perf
 * wrote the names. */
static struct slice usual_name(struct recording *recording, uint32_t type, uint64_t config)
{
    static const char *const names[][7] = {
        {"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses", "bus-cycles"},
        {"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations", "minor-faults",
         "major-faults"},
    };
    if (type < COUNT_OF(names) && (uint32_t)config < COUNT_OF(names[0]))
        return slice_of(names[type][(uint32_t)config]);
    struct buffer text = {0};
    buffer_printf(&text, "event-%" PRIu32 "-%" PRIx64, type, config);
    struct slice name = arena_copy(&recording->texts, buffer_slice(&text));
    buffer_free(&text);
    return name;
}

static bool add_event(struct recording *recording, struct slice attributes, struct slice ids)
{
    enum {
        SOFTWARE = 1,
        TRACEPOINT = 2,
        DUMMY = 9,
        TAGS_EVERY_RECORD = 18,
        RECORDS_SWITCHES = 26,
        DEFERS_CHAINS = 38,
        BRANCH_CALL_STACK = 1 << 11
    };
    /* Older kernels' attributes are shorter, and read as zeros past their end. */
    struct cursor cursor = {attributes};
    uint32_t type = cursor_u32(&cursor);
    cursor_u32(&cursor); /* size */
    uint64_t config = cursor_u64(&cursor);
    struct perf_event event = {.name = usual_name(recording, type, config), .is_tracepoint = type == TRACEPOINT};
    event.is_dummy = type == SOFTWARE && config == DUMMY;
    event.period = cursor_u64(&cursor);
    event.fields = cursor_u64(&cursor);
    cursor_u64(&cursor); /* read_format */
    uint64_t flags = cursor_u64(&cursor);
    if (cursor.overrun || recording->events.count == MAX_EVENTS)
        return false;
    cursor_bytes(&cursor, 24); /* wakeup_events, bp_type, config1 and config2 */
    event.branch_fields = cursor_u64(&cursor);
    event.user_registers = cursor_u64(&cursor);
    event.tags_every_record = flags >> TAGS_EVERY_RECORD & 1;
    VEC_NEXT(recording->events) = event;
    for (cursor = (struct cursor){ids}; cursor.rest.size >= 8;)
        map_put(&recording->event_places, cursor_u64(&cursor), (uint32_t)recording->events.count);

    if (event.fields & SAMPLE_BRANCH_STACK && event.branch_fields & BRANCH_CALL_STACK)
        recording->unsupported = "call chains from LBR";
    if (event.fields & SAMPLE_READ)
        recording->unsupported = "sampled groups of events";
    if (flags >> DEFERS_CHAINS & 1)
        recording->unsupported = "deferred call chains";
    recording->has_switch_records |= flags >> RECORDS_SWITCHES & 1;
    recording->has_stack_copies |= (event.fields & SAMPLE_STACK_USER) != 0;
    return true;
}

static struct slice take_string(struct recording *recording, struct cursor *cursor)
{
    return arena_copy(&recording->texts, perf_string(cursor_bytes(cursor, cursor_u32(cursor))));
}

void recording_add_build_id(struct recording *recording, const struct perf_record *record)
{
    enum { HAS_SIZE = 1 << 15, USUAL_SIZE = 20 };
    struct cursor cursor = {record->body};
    cursor_u32(&cursor); /* pid */
    struct slice id = cursor_bytes(&cursor, 24);
    if (cursor.overrun)
        return;
    name_id path = names_intern(recording->built_paths, perf_string(cursor.rest));
    VEC_EXTEND(recording->build_ids, path + 1);
    recording->build_ids.items[path] =
        build_id_of(slice_first(id, record->misc & HAS_SIZE ? (uint8_t)id.data[USUAL_SIZE] : USUAL_SIZE));
}

struct build_id recording_build_id(const struct recording *recording, struct slice path)
{
    name_id id = names_find(recording->built_paths, path);
    return id ? recording->build_ids.items[id] : (struct build_id){0};
}

static bool read_feature(struct recording *recording, uint64_t feature, struct slice content)
{
    struct cursor cursor = {content};
    struct perf_record record;
    if (feature == BUILD_IDS) {
        /* These are laid out as BUILD_ID records, but their type is not set, so perf_take_record() would refuse
         * them. */
        while (cursor.rest.size) {
            cursor_u32(&cursor); /* type */
            record.misc = cursor_u16(&cursor);
            record.body = cursor_bytes(&cursor, (uint64_t)cursor_u16(&cursor) - RECORD_HEADER_SIZE);
            recording_add_build_id(recording, &record);
        }
    } else if (feature == OS_RELEASE) {
        recording->release = take_string(recording, &cursor);
    } else if (feature == ARCHITECTURE) {
        recording->machine = take_string(recording, &cursor);
    } else if (feature == EVENT_NAMES) {
        uint32_t count = cursor_u32(&cursor), attributes_size = cursor_u32(&cursor);
        for (size_t i = 0; i < count && i < recording->events.count; i++) {
            cursor_bytes(&cursor, attributes_size);
            uint64_t id_count = cursor_u32(&cursor);
            recording->events.items[i].name = take_string(recording, &cursor);
            cursor_bytes(&cursor, id_count * 8);
        }
    }
    return !cursor.overrun;
}

static bool fail_at(const struct source *source, uint64_t offset, const char *cause, struct diag *diag)
{
    return source_check(source, diag) && diag_fail(diag, "%s: offset %" PRIu64 ": %s", source->name, offset, cause);
}

struct section {
    uint64_t offset, size;
};

static struct section take_section(struct cursor *cursor)
{
    uint64_t offset = cursor_u64(cursor);
    return (struct section){offset, cursor_u64(cursor)};
}

static bool read_section(struct recording *recording, struct source *source, struct section section,
                         struct buffer *content, struct diag *diag)
{
    if (section.offset > source->file_size || section.size > source->file_size - section.offset)
        return fail_at(source, MIN(section.offset, source->file_size),
                       "the file is cut off, or a section's place is damaged", diag);
    if (section.size > MAX_SECTION_SIZE)
        return fail_at(source, section.offset, "a section of the header is past the limit of 64 MiB", diag);
    recording->described_end = MAX(recording->described_end, section.offset + section.size);
    content->size = 0;
    const char *error = source_read_at(source, section.offset, buffer_room(content, section.size), section.size);
    content->size = section.size;
    return !error || fail_at(source, section.offset, error, diag);
}

static bool read_events(struct recording *recording, struct source *source, struct section section, uint64_t entry_size,
                        struct diag *diag)
{
    struct buffer entries = {0}, ids = {0};
    bool ok = read_section(recording, source, section, &entries, diag);
    uint64_t id_bytes = 0;
    for (struct cursor cursor = {buffer_slice(&entries)}; ok && cursor.rest.size;) {
        struct slice attributes = cursor_bytes(&cursor, entry_size - sizeof(struct section));
        ok = read_section(recording, source, take_section(&cursor), &ids, diag) &&
             ((!cursor.overrun && (id_bytes += ids.size) <= MAX_SECTION_SIZE &&
               add_event(recording, attributes, buffer_slice(&ids))) ||
              fail_at(source, section.offset, "the list of events is damaged", diag));
    }
    buffer_free(&entries);
    buffer_free(&ids);
    return ok;
}

static bool read_features(struct recording *recording, struct source *source, const uint64_t *present,
                          struct diag *diag)
{
    const uint64_t wanted = 1 << BUILD_IDS | 1 << OS_RELEASE | 1 << ARCHITECTURE | 1 << EVENT_NAMES;
    struct buffer table = {0}, content = {0};
    struct section whole = {recording->data_end};
    for (size_t i = 0; i < FEATURE_COUNT / 64; i++)
        whole.size += (uint64_t)__builtin_popcountll(present[i]) * sizeof(struct section);
    bool ok = read_section(recording, source, whole, &table, diag);
    struct cursor cursor = {buffer_slice(&table)};
    for (uint64_t feature = 0; ok && feature < FEATURE_COUNT; feature++) {
        if (!(present[feature / 64] >> feature % 64 & 1))
            continue;
        struct section section = take_section(&cursor);
        if (feature >= 64 || !(wanted >> feature & 1)) /* only to see that the file reaches that far */
            section = (struct section){section.offset + section.size};
        ok = read_section(recording, source, section, &content, diag) &&
             (!content.size || read_feature(recording, feature, buffer_slice(&content)) ||
              fail_at(source, section.offset, "a section of the header is damaged", diag));
    }
    buffer_free(&table);
    buffer_free(&content);
    return ok;
}

/* Fails if the file goes on past the end of the recording, as when two were joined. The header describes only the
 * first, so the rest would be silently lost. Zeros are allowed, as padding. */
static bool check_nothing_follows(struct recording *recording, struct source *source, struct diag *diag)
{
    enum { STEP = 1 << 20 };
    uint64_t end = recording->described_end;
    struct buffer rest = {0};
    bool ok = true;
    for (uint64_t at = end; ok && at < source->file_size; at += STEP) {
        ok = read_section(recording, source, (struct section){at, MIN(STEP, source->file_size - at)}, &rest, diag);
        for (size_t i = 0; ok && i < rest.size; i++)
            if (rest.data[i])
                ok = fail_at(source, end, "more follows the end of the recording; pass joined files as separate inputs",
                             diag);
    }
    buffer_free(&rest);
    return ok;
}

static bool read_file_form(struct recording *recording, struct source *source, struct cursor header, struct diag *diag)
{
    uint64_t entry_size = cursor_u64(&header);
    struct section events = take_section(&header), data = take_section(&header);
    take_section(&header); /* event types, which perf no longer writes */
    uint64_t features[FEATURE_COUNT / 64];
    for (size_t i = 0; i < COUNT_OF(features); i++)
        features[i] = cursor_u64(&header);
    if (header.overrun)
        return fail_at(source, source->file_size, "the file is cut off in its header", diag);
    if (features[0] >> DIRECTORY & 1)
        return diag_fail(
            diag, "%s: this is one part of a recording made with --threads; pass `perf script -i FOLDER` instead",
            source->name);
    if (features[0] >> AUX_TRACE & 1)
        recording->unsupported = AUX_TRACE_TEXT;
    if (data.offset > source->file_size || data.size > source->file_size - data.offset)
        return fail_at(source, source->file_size, "the file is cut off before the end of its samples", diag);
    /* perf writes the data's size, and the sections that follow the data, only when it exits normally. */
    recording->was_cut_short = !data.size;
    recording->data_start = data.offset;
    recording->data_end = data.size ? data.offset + data.size : UINT64_MAX;
    return read_events(recording, source, events, entry_size, diag) &&
           (!data.size ||
            (read_features(recording, source, features, diag) && check_nothing_follows(recording, source, diag)));
}

static bool read_pipe_record(struct recording *recording, const struct perf_record *record)
{
    enum { UPDATES_NAME = 2 };
    struct cursor cursor = {record->body};
    if (record->type == RECORD_ATTR) {
        cursor_u32(&cursor); /* the event's type */
        uint32_t size = cursor_u32(&cursor);
        return size <= record->body.size &&
               add_event(recording, slice_first(record->body, size), slice_from(record->body, size));
    }
    uint64_t kind = cursor_u64(&cursor);
    if (record->type == RECORD_FEATURE)
        return read_feature(recording, kind, cursor.rest);
    if (record->type == RECORD_AUXTRACE_INFO)
        recording->unsupported = AUX_TRACE_TEXT;
    uint32_t place = record->type == RECORD_EVENT_UPDATE && kind == UPDATES_NAME
                         ? map_get(&recording->event_places, cursor_u64(&cursor))
                         : 0;
    if (place)
        recording->events.items[place - 1].name = arena_copy(&recording->texts, perf_string(cursor.rest));
    return true;
}

/* What the file form has in its header comes here as records, all before the first sample. */
static bool read_pipe_form(struct recording *recording, struct source *source, struct diag *diag)
{
    recording->is_pipe_form = true;
    recording->data_start = PIPE_HEADER_SIZE;
    recording->data_end = UINT64_MAX;
    for (uint64_t offset = PIPE_HEADER_SIZE; offset < MAX_SECTION_SIZE;) {
        struct slice rest = slice_from(source_peek(source, offset + (64 << 10)), offset);
        struct perf_record record;
        bool is_damaged;
        if (!perf_take_record(&rest, &record, &is_damaged) || record.type == RECORD_SAMPLE ||
            record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED2)
            break;
        if (!read_pipe_record(recording, &record))
            return fail_at(source, offset, "a record of the header is damaged", diag);
        offset += RECORD_HEADER_SIZE + record.body.size + MIN(perf_record_payload(&record), MAX_SECTION_SIZE);
    }
    return true;
}

static enum architecture architecture_named(struct slice machine)
{
    if (slice_is(machine, "x86_64") || (slice_starts(machine, "i") && slice_ends(machine, "86")))
        return ARCHITECTURE_X86;
    return slice_is(machine, "aarch64") || slice_is(machine, "arm64") ? ARCHITECTURE_ARM64 : ARCHITECTURE_OTHER;
}

/* Guesses the machine of a recording that was cut short and so does not name it. perf samples a different set of
 * registers on each architecture. */
static const char *machine_by_registers(const struct recording *recording, const char *otherwise)
{
    const uint64_t x86_64_all = 0xff0fff, arm64_all = 0x1ffffffff, arm64_link = 1 << 30, arm64_vector_size = 1ULL << 46;
    VEC_EACH(event, recording->events) {
        if (event->user_registers == x86_64_all)
            return "x86_64";
        if ((event->user_registers & ~arm64_vector_size) == arm64_all || event->user_registers == arm64_link)
            return "aarch64";
    }
    return otherwise;
}

static void settle_architecture(struct recording *recording)
{
    struct utsname host = {0};
    uname(&host);
    struct slice machine =
        recording->machine.size ? recording->machine : slice_of(machine_by_registers(recording, host.machine));
    recording->architecture = architecture_named(machine);
    if (recording->architecture != ARCHITECTURE_OTHER)
        return;
    if (!slice_is(machine, host.machine))
        recording->unsupported = "code of another architecture";
    else if (recording->has_stack_copies)
        recording->unsupported = "DWARF call chains on this architecture";
}

bool recording_read(struct recording *recording, struct source *source, struct diag *diag)
{
    recording->built_paths = names_new();
    struct cursor header = {source_peek(source, FILE_HEADER_SIZE)};
    if (!slice_starts(header.rest, "PERFILE2") && !slice_starts(header.rest, "2ELIFREP"))
        return fail_at(source, 0, "this is no perf.data", diag);
    if (cursor_u64(&header) != 0x32454C4946524550) { /* PERFILE2, as a number */
        recording->unsupported = "another byte order";
        return true;
    }
    bool ok = cursor_u64(&header) == PIPE_HEADER_SIZE ? read_pipe_form(recording, source, diag)
                                                      : read_file_form(recording, source, header, diag);
    settle_architecture(recording);
    return ok && (recording->events.count || fail_at(source, PIPE_HEADER_SIZE, "the recording lists no events", diag));
}

void recording_free(struct recording *recording)
{
    free(recording->events.items);
    free(recording->build_ids.items);
    map_free(&recording->event_places);
    names_free(recording->built_paths);
    arena_free(&recording->texts);
}
