/* The XML of `xctrace export`. An element is written once, with an id, and from then on by reference:
 *
 *     <row><weight id="9">1000000</weight><backtrace id="10"><frame id="13" name="start"/></backtrace></row>
 *     <row><weight ref="9"/><backtrace ref="10"/></row>
 */
#include "collapse/syntax/file_line.h"
#include "collapse/syntax/xml_reader.h"
#include "collapse/tidy.h"

/* The kinds from BINARY on are the details of a frame. */
enum kind { WEIGHT, CYCLE_WEIGHT, TIME, THREAD, PROCESS, BACKTRACE, FRAME, BINARY, SOURCE, PATH, ELEMENT_KINDS };
enum { KIND_BITS = 4 };

/* Each element is reduced to one 64-bit value: a number, a name, a frame, or a pair of 32-bit values. A backtrace is
 * the pair of where its frames start and end, a thread is its number and its name, and a source is its line and its
 * path. */
static uint64_t pair(uint64_t first, uint64_t second)
{
    return first << 32 | (uint32_t)second;
}

static uint32_t first_of(uint64_t value)
{
    return (uint32_t)(value >> 32);
}

static uint32_t second_of(uint64_t value)
{
    return (uint32_t)value;
}

struct row {
    uint64_t weight, time_ns, backtrace, thread;
    name_id process;
    enum kind weighed_by; /* WEIGHT or CYCLE_WEIGHT; or TIME if the row counts as one sample */
};

struct reader {
    struct xml_reader xml;
    struct map places; /* from an id and a kind to an index in `values`, plus one */
    VEC(uint64_t) values;
    VEC(frame_id) frames;    /* the frames of all backtraces, end to end */
    VEC(struct row) waiting; /* where times are wanted, rows wait until the earliest is known */

    uint64_t row[ELEMENT_KINDS];
    bool has[ELEMENT_KINDS];
    /* The ids of the open backtrace, and of the tagged-backtrace that newer versions put around it. */
    uint64_t backtrace_ids[2];
    /* The ids of other open elements, whose value is known only at their end. */
    uint64_t open_ids[ELEMENT_KINDS];
    bool is_open[ELEMENT_KINDS];
    enum kind text_kind;
    struct metric_id metrics[3];
};

static bool is_root(struct slice line)
{
    return slice_starts(line, "<trace-query-result");
}

static enum match probe(const struct head *head)
{
    return is_root(xml_root(head)) ? MATCH_CERTAIN : MATCH_NO;
}

static enum kind kind_of(const char *element)
{
    static const char *const names[] = {"weight",  "cycle-weight", "sample-time",     "thread",
                                        "process", "backtrace",    "frame",           "binary",
                                        "source",  "path",         "tagged-backtrace"};
    for (size_t i = COUNT_OF(names); i--;)
        if (element[0] == names[i][0] && strcmp(element, names[i]) == 0)
            return i == ELEMENT_KINDS ? BACKTRACE : (enum kind)i;
    return ELEMENT_KINDS;
}

/* The element must be of the kind BACKTRACE. */
static bool is_tagged_backtrace(const char *element)
{
    return element[0] == 't';
}

static void set(struct reader *reader, enum kind kind, uint64_t id, uint64_t value)
{
    reader->row[kind] = value;
    reader->has[kind] = true;
    if (kind == FRAME)
        VEC_NEXT(reader->frames) = (frame_id)value;
    if (id) {
        VEC_NEXT(reader->values) = value;
        map_put(&reader->places, id << KIND_BITS | kind, (uint32_t)reader->values.count);
    }
}

/* Reads a thread's label, such as `main  0x8480c1 (shop, pid: 7)`. Newer versions put the id in parentheses. */
static thread_id thread_of(struct sink *sink, struct slice label)
{
    struct slice name = label, id = SLICE(""), process = SLICE("");
    if (slice_cut_last(label, ", pid: ", &name, &process)) {
        slice_drop_suffix(&process, ")");
        if (slice_cut_last(name, "0x", &name, &id)) {
            id = slice_between(slice_end(name), slice_end(id));
            id = slice_take_while(&id, is_word);
            slice_drop_suffix(&name, "(");
        } else {
            slice_cut_last(name, "(", &name, NULL);
        }
    }
    return sink_thread(sink, slice_trim(name), id, process);
}

static void open_element(struct reader *reader, enum kind kind, uint64_t id, uint64_t value)
{
    reader->is_open[kind] = true;
    reader->open_ids[kind] = id;
    reader->row[kind] = value;
}

static void close_element(struct reader *reader, enum kind kind)
{
    struct sink *sink = reader->xml.sink;
    const uint64_t *row = reader->row;
    uint64_t value;
    if (kind == FRAME) {
        struct frame_details details = {.module = sink_text(sink, (name_id)row[BINARY]),
                                        .file = sink_text(sink, second_of(row[SOURCE])),
                                        .line = first_of(row[SOURCE])};
        value = sink_describe(sink, (frame_id)row[FRAME], &details);
    } else {
        value = pair(first_of(row[SOURCE]), row[PATH]);
    }
    reader->is_open[kind] = false;
    set(reader, kind, reader->open_ids[kind], value);
}

static void enter(struct xml_reader *xml, const char *element, const char **attributes)
{
    struct reader *reader = xml->context;
    enum kind kind = kind_of(element);
    uint64_t id = 0;
    if (kind == ELEMENT_KINDS || (kind == TIME && !sink_wants_times(xml->sink)) ||
        (kind >= BINARY && !sink_wants_details(xml->sink)))
        return;
    if (slice_to_u64(xml_value(attributes, "ref"), &id)) {
        uint32_t place = map_get(&reader->places, id << KIND_BITS | kind);
        if (place)
            set(reader, kind, 0, reader->values.items[place - 1]);
        else if (kind < BINARY) /* a missing detail is no error, since the stack is whole without it */
            xml_fail(xml, "an element refers to an id that has not come");
        return;
    }
    slice_to_u64(xml_value(attributes, "id"), &id);
    if (kind == FRAME) {
        name_id name = tidy_name(xml->sink, xml_value(attributes, "name"));
        reader->row[BINARY] = reader->row[SOURCE] = 0;
        reader->is_open[SOURCE] = false;
        if (sink_wants_details(xml->sink))
            open_element(reader, kind, id, name);
        else
            set(reader, kind, id, name);
    } else if (kind == SOURCE) {
        uint32_t line = file_line_number(xml_value(attributes, "line"));
        reader->row[PATH] = NO_NAME;
        open_element(reader, kind, id, pair(line, NO_NAME));
    } else if (kind == THREAD) {
        struct slice label = xml_value(attributes, "fmt");
        set(reader, kind, id, pair(thread_of(xml->sink, label), sink_name(xml->sink, label)));
    } else if (kind == PROCESS || kind == BINARY) {
        set(reader, kind, id, sink_name(xml->sink, xml_value(attributes, kind == PROCESS ? "fmt" : "name")));
    } else if (kind == BACKTRACE) {
        reader->backtrace_ids[is_tagged_backtrace(element)] = id;
        reader->row[kind] = pair(reader->frames.count, 0);
        reader->has[kind] = false;
    } else {
        xml->wants_text = true;
        reader->open_ids[kind] = id;
        reader->text_kind = kind;
    }
}

static void emit_row(struct reader *reader, const struct row *row)
{
    struct sink *sink = reader->xml.sink;
    sink_truncate(sink, 0);
    if (row->process && (sink->options->pid || sink->options->tid))
        sink_push_process(sink, row->process);
    if (row->thread && sink->options->tid)
        sink_push_process(sink, second_of(row->thread));
    for (uint32_t at = second_of(row->backtrace); at > first_of(row->backtrace);)
        sink_push(sink, reader->frames.items[--at]);
    sink->metric = reader->metrics[row->weighed_by];
    sink->thread = first_of(row->thread);
    sink->time_ns = row->time_ns;
    sink->samples = row->weighed_by != TIME;
    sink_emit(sink, row->weight);
}

static uint64_t value_or(const struct reader *reader, enum kind kind, uint64_t otherwise)
{
    return reader->has[kind] ? reader->row[kind] : otherwise;
}

static void end_row(struct reader *reader)
{
    struct sink *sink = reader->xml.sink;
    enum kind weight = sink->options->samples      ? TIME
                       : reader->has[WEIGHT]       ? WEIGHT
                       : reader->has[CYCLE_WEIGHT] ? CYCLE_WEIGHT
                                                   : TIME;
    struct row row = {.weight = weight == TIME ? 1 : reader->row[weight],
                      .time_ns = value_or(reader, TIME, NO_TIME),
                      .backtrace = value_or(reader, BACKTRACE, 0),
                      .thread = value_or(reader, THREAD, 0),
                      .process = (name_id)value_or(reader, PROCESS, NO_NAME),
                      .weighed_by = weight};
    memset(reader->has, 0, sizeof reader->has);
    if (sink_wants_times(sink)) {
        sink_cover_time(sink, row.time_ns, row.time_ns);
        VEC_NEXT(reader->waiting) = row;
    } else {
        emit_row(reader, &row);
    }
}

static void leave(struct xml_reader *xml, const char *element)
{
    struct reader *reader = xml->context;
    if (xml->wants_text) {
        enum kind kind = reader->text_kind;
        set(reader, kind, reader->open_ids[kind],
            kind == PATH ? sink_name(xml->sink, buffer_slice(&xml->text)) : xml_number(xml));
    } else if (element[0] == 'r' && strcmp(element, "row") == 0) {
        end_row(reader);
    } else if (reader->is_open[FRAME]) {
        enum kind kind = kind_of(element);
        if (kind < ELEMENT_KINDS && reader->is_open[kind])
            close_element(reader, kind);
    } else if ((element[0] == 'b' || element[0] == 't') && kind_of(element) == BACKTRACE) {
        uint64_t *id = &reader->backtrace_ids[is_tagged_backtrace(element)], frames = reader->row[BACKTRACE];
        set(reader, BACKTRACE, *id, reader->has[BACKTRACE] ? frames : pair(first_of(frames), reader->frames.count));
        *id = 0;
    }
}

static void read_document(struct sink *sink)
{
    struct reader reader = {.xml = {sink, enter, leave, &reader, "trace-query-result"}};
    reader.metrics[WEIGHT] = sink_metric(sink, SLICE("time"), SLICE("nanoseconds"));
    reader.metrics[CYCLE_WEIGHT] = sink_metric(sink, SLICE("cycles"), SLICE("cycles"));
    reader.metrics[TIME] = sink_metric(sink, SLICE("samples"), SLICE("samples"));
    xml_read(&reader.xml);
    VEC_EACH(row, reader.waiting)
        emit_row(&reader, row);
    free(reader.waiting.items);
    map_free(&reader.places);
    free(reader.values.items);
    free(reader.frames.items);
}

static void parse(const void *plan, struct sink *sink)
{
    xml_each_document(sink, read_document);
}

const struct format format_xctrace = {
    .name = "xctrace",
    .summary = "xctrace export, of a time profile",
    .probe = probe,
    .is_telling = is_root,
    .parse = parse,
};
