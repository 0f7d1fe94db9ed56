/* The XML of `xctrace export`. An element is written once, with an id, and from then on by reference:
 *
 *     <row><weight id="9">1000000</weight><backtrace id="10"><frame id="13" name="start"/></backtrace></row>
 *     <row><weight ref="9"/><backtrace ref="10"/></row>
 */
#include "collapse/syntax/xml_reader.h"
#include "collapse/tidy.h"

enum kind { WEIGHT, CYCLE_WEIGHT, TIME, THREAD, PROCESS, BACKTRACE, FRAME, ELEMENT_KINDS };

struct reader {
    struct xml_reader xml;
    struct map places;    /* by id, from 1 */
    VEC(uint64_t) values; /* a number, a name, or where a backtrace's frames start above where they end */
    VEC(name_id) frames;

    uint64_t row[ELEMENT_KINDS];
    bool has[ELEMENT_KINDS];
    uint64_t open_ids[2]; /* of a backtrace, and of the tagged-backtrace that newer versions put around it */
    uint64_t number_id;
    enum kind number_kind;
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
    static const char *const names[] = {"weight",  "cycle-weight", "sample-time", "thread",
                                        "process", "backtrace",    "frame",       "tagged-backtrace"};
    for (size_t i = COUNT_OF(names); i--;)
        if (element[0] == names[i][0] && strcmp(element, names[i]) == 0)
            return i == ELEMENT_KINDS ? BACKTRACE : (enum kind)i;
    return ELEMENT_KINDS;
}

static void set(struct reader *reader, enum kind kind, uint64_t id, uint64_t value)
{
    reader->row[kind] = value;
    reader->has[kind] = true;
    if (kind == FRAME)
        VEC_NEXT(reader->frames) = (name_id)value;
    if (id) {
        VEC_NEXT(reader->values) = value;
        map_put(&reader->places, id << 3 | kind, (uint32_t)reader->values.count);
    }
}

static void enter(struct xml_reader *xml, const char *element, const char **attributes)
{
    struct reader *reader = xml->context;
    enum kind kind = kind_of(element);
    uint64_t id = 0;
    if (kind == ELEMENT_KINDS || (kind == TIME && !sink_wants_times(xml->sink)))
        return;
    if (slice_to_u64(xml_value(attributes, "ref"), &id)) {
        uint32_t place = map_get(&reader->places, id << 3 | kind);
        if (place)
            set(reader, kind, 0, reader->values.items[place - 1]);
        else
            xml_fail(xml, "an element refers to an id that has not come");
        return;
    }
    slice_to_u64(xml_value(attributes, "id"), &id);
    if (kind == FRAME) {
        set(reader, kind, id, tidy_name(xml->sink, xml_value(attributes, "name")));
    } else if (kind == THREAD || kind == PROCESS) {
        set(reader, kind, id, sink_name(xml->sink, xml_value(attributes, "fmt")));
    } else if (kind == BACKTRACE) {
        reader->open_ids[element[0] == 't'] = id;
        reader->row[kind] = (uint64_t)reader->frames.count << 32;
        reader->has[kind] = false;
    } else {
        xml->wants_text = true;
        reader->number_id = id;
        reader->number_kind = kind;
    }
}

static void emit_row(struct reader *reader)
{
    struct sink *sink = reader->xml.sink;
    const uint64_t *row = reader->row;
    enum kind weight = sink->options->samples      ? TIME
                       : reader->has[WEIGHT]       ? WEIGHT
                       : reader->has[CYCLE_WEIGHT] ? CYCLE_WEIGHT
                                                   : TIME;
    sink_truncate(sink, 0);
    if (reader->has[PROCESS] && (sink->options->pid || sink->options->tid))
        sink_push_process(sink, (name_id)row[PROCESS]);
    if (reader->has[THREAD] && sink->options->tid)
        sink_push_process(sink, (name_id)row[THREAD]);
    for (uint32_t at = (uint32_t)row[BACKTRACE]; reader->has[BACKTRACE] && at > row[BACKTRACE] >> 32;)
        sink_push(sink, reader->frames.items[--at]);
    sink->metric = reader->metrics[weight];
    sink->thread = sink_thread(sink, sink_text(sink, (name_id)row[THREAD]), SLICE(""), SLICE(""));
    sink->time_ns = reader->has[TIME] ? row[TIME] : NO_TIME;
    sink_emit(sink, weight == TIME ? 1 : row[weight]);
    memset(reader->has, 0, sizeof reader->has);
}

static void leave(struct xml_reader *xml, const char *element)
{
    struct reader *reader = xml->context;
    if (xml->wants_text) {
        set(reader, reader->number_kind, reader->number_id, xml_number(xml));
    } else if (element[0] == 'r' && strcmp(element, "row") == 0) {
        emit_row(reader);
    } else if ((element[0] == 'b' || element[0] == 't') && kind_of(element) == BACKTRACE) {
        uint64_t *id = &reader->open_ids[element[0] == 't'], frames = reader->row[BACKTRACE];
        set(reader, BACKTRACE, *id, reader->has[BACKTRACE] ? frames : frames >> 32 << 32 | reader->frames.count);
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
    map_free(&reader.places);
    free(reader.values.items);
    free(reader.frames.items);
}

static void parse(const void *layout, struct sink *sink)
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
