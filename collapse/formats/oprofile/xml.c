/* The XML of `opreport -X`. Symbols are named at the end, so counts wait until then:
 *
 *     <binary name="/home/dev/tree"><symbol idref="0"><callers>…</callers><count>680</count></symbol></binary>
 *     <symboltable><symboldata id="0" name="leaf"/></symboltable>
 */
#include "collapse/formats/oprofile/report.h"
#include "collapse/syntax/xml_reader.h"

struct reference {
    name_id application, image; /* these are names in the reader's `texts` */
    uint32_t symbol;            /* the symbol's id plus one */
};

enum role { OWN, CALLER, CALLEE };

struct count {
    uint64_t value;
    struct reference owner, other;
    enum role role;
    uint32_t column; /* an index into the reader's `events` */
};

struct reader {
    struct xml_reader xml;
    struct names *texts;
    struct map symbol_names, symbol_files, symbol_lines;
    struct map class_events; /* from a class's name to the number of its event, counting from 1 */
    metric_columns events;   /* once they are offered, only those that are wanted */
    size_t event_count;
    VEC(struct count) counts;
    bool has_offered, is_call_graph, has_several_applications;

    struct count next; /* the count that is being read, filled in as its elements open */
    name_id module;    /* the innermost open module, not counting those of callers and callees */
    bool is_wanted;
};

static bool is_root(struct slice line)
{
    return slice_take(&line, "<profile") && slice_starts(slice_trim_left(line), "schemaversion");
}

static enum match probe(const struct head *head)
{
    return is_root(xml_root(head)) ? MATCH_CERTAIN : MATCH_NO;
}

static name_id intern(struct reader *reader, const char **attributes, const char *name)
{
    return names_intern(reader->texts, xml_value(attributes, name));
}

/* The file numbers symbols from 0. */
static uint32_t symbol_number(struct reader *reader, const char **attributes, const char *name)
{
    uint64_t number = 0;
    if (!slice_to_u64(xml_value(attributes, name), &number) || number >= UINT32_MAX)
        xml_fail(&reader->xml, "a symbol has no number");
    return (uint32_t)number + 1;
}

static void enter_application(struct reader *reader, const char **attributes)
{
    name_id application = intern(reader, attributes, "name");
    reader->has_several_applications |= reader->next.owner.application && reader->next.owner.application != application;
    reader->next.owner.application = reader->module = application;
    if (!reader->has_offered)
        oprofile_offer_events(reader->xml.sink, &reader->events);
    reader->has_offered = true;
}

static void enter_symbol(struct reader *reader, const char **attributes)
{
    struct count *next = &reader->next;
    if (next->role == OWN) {
        next->owner.image = reader->module;
        next->owner.symbol = symbol_number(reader, attributes, "idref");
    } else {
        next->other.symbol = xml_value(attributes, "self").size ? NO_NAME : symbol_number(reader, attributes, "idref");
    }
}

static void enter_count(struct reader *reader, const char **attributes)
{
    struct count *next = &reader->next;
    size_t event = reader->event_count > 1 ? map_get(&reader->class_events, intern(reader, attributes, "class")) : 1;
    next->column = 0;
    while (next->column < reader->events.count && reader->events.items[next->column].index + 1 != event)
        next->column++;
    reader->is_wanted = (next->role == OWN ? next->owner.symbol : next->other.symbol) && reader->has_offered &&
                        next->column < reader->events.count;
    reader->xml.wants_text = reader->is_wanted;
}

static void enter_symbol_data(struct reader *reader, const char **attributes)
{
    uint32_t symbol = symbol_number(reader, attributes, "id");
    map_put(&reader->symbol_names, symbol, intern(reader, attributes, "name"));
    if (!sink_wants_details(reader->xml.sink))
        return;
    map_put(&reader->symbol_files, symbol, intern(reader, attributes, "file"));
    uint32_t line = file_line_number(xml_value(attributes, "line"));
    if (line)
        map_put(&reader->symbol_lines, symbol, line);
}

static void add_event(struct reader *reader, struct slice name)
{
    if (reader->has_offered)
        return;
    oprofile_add_event(reader->xml.sink, &reader->events, name);
    reader->event_count++;
}

static void enter(struct xml_reader *xml, const char *element, const char **attributes)
{
    struct reader *reader = xml->context;
    struct count *next = &reader->next;
    uint64_t event;
    if (strcmp(element, "count") == 0) {
        enter_count(reader, attributes);
    } else if (strcmp(element, "symbol") == 0) {
        enter_symbol(reader, attributes);
    } else if (strcmp(element, "callers") == 0 || strcmp(element, "callees") == 0) {
        next->role = strcmp(element, "callers") == 0 ? CALLER : CALLEE;
        /* A caller or callee has its image given only if the owner is within a <module>. Otherwise function_of() takes
         * it from the symbol's own entry. */
        next->other = (struct reference){next->owner.application};
        reader->is_call_graph = true;
    } else if (strcmp(element, "module") == 0) {
        *(next->role == OWN ? &reader->module : &next->other.image) = intern(reader, attributes, "name");
    } else if (strcmp(element, "symboldata") == 0) {
        enter_symbol_data(reader, attributes);
    } else if (strcmp(element, "binary") == 0 || strcmp(element, "process") == 0) {
        enter_application(reader, attributes);
    } else if (strcmp(element, "eventsetup") == 0) {
        add_event(reader, xml_value(attributes, "eventname"));
    } else if (strcmp(element, "timersetup") == 0) {
        add_event(reader, SLICE("TIMER"));
    } else if (strcmp(element, "class") == 0 && slice_to_u64(xml_value(attributes, "event"), &event) &&
               event < reader->event_count) {
        map_put(&reader->class_events, intern(reader, attributes, "name"), (uint32_t)event + 1);
    }
}

static void leave(struct xml_reader *xml, const char *element)
{
    struct reader *reader = xml->context;
    struct count *next = &reader->next;
    if (reader->is_wanted) {
        next->value = xml_number(xml);
        VEC_NEXT(reader->counts) = *next;
        reader->is_wanted = false;
    } else if (strcmp(element, "symbol") == 0) {
        (next->role == OWN ? &next->owner : &next->other)->symbol = NO_NAME;
    } else if (strcmp(element, "callers") == 0 || strcmp(element, "callees") == 0) {
        next->role = OWN;
    } else if (strcmp(element, "module") == 0 && next->role == OWN) {
        reader->module = next->owner.application;
    }
}

static struct place place_of(const struct reader *reader, struct reference reference)
{
    /* As in the text report, the stacks of a call graph start with the application only if there are several. */
    bool has_root = !reader->is_call_graph || reader->has_several_applications;
    return (struct place){names_text(reader->texts, has_root ? reference.application : NO_NAME),
                          names_text(reader->texts, reference.image),
                          names_text(reader->texts, map_get(&reader->symbol_names, reference.symbol)),
                          names_text(reader->texts, map_get(&reader->symbol_files, reference.symbol)),
                          map_get(&reader->symbol_lines, reference.symbol)};
}

struct builder {
    const struct reader *reader;
    struct call_graph graph;
    struct map images;    /* by symbol */
    struct map functions; /* by application and symbol */
};

static function_id function_of(struct builder *builder, struct reference reference)
{
    uint64_t key = (uint64_t)reference.application << 32 | reference.symbol;
    function_id function = map_get(&builder->functions, key);
    if (function)
        return function;
    name_id image = map_get(&builder->images, reference.symbol);
    reference.image = image ? image : reference.image ? reference.image : reference.application;
    struct place place = place_of(builder->reader, reference);
    function = oprofile_function(builder->reader->xml.sink, &builder->graph, &place);
    map_put(&builder->functions, key, function);
    return function;
}

static void emit_call_graph(const struct reader *reader, size_t column)
{
    reader->xml.sink->metric = reader->events.items[column].metric;
    struct builder builder = {reader};
    call_graph_init(&builder.graph);
    VEC_EACH(count, reader->counts)
        if (count->owner.image && count->column == column)
            map_put(&builder.images, count->owner.symbol, count->owner.image);
    VEC_EACH(count, reader->counts) {
        if (count->column != column)
            continue;
        function_id owner = function_of(&builder, count->owner);
        if (count->role == OWN)
            oprofile_add_self(reader->xml.sink, &builder.graph, owner, count->value);
        else if (count->role == CALLER)
            call_graph_add_arc(&builder.graph, function_of(&builder, count->other), owner, SEEN_FROM_CALLEE,
                               count->value);
        else
            call_graph_add_arc(&builder.graph, owner, function_of(&builder, count->other), SEEN_FROM_CALLER,
                               count->value);
    }
    if (!reader->xml.sink->failed)
        call_graph_emit(&builder.graph, reader->xml.sink);
    call_graph_free(&builder.graph);
    map_free(&builder.images);
    map_free(&builder.functions);
}

static void read_document(struct sink *sink)
{
    struct reader reader = {.xml = {sink, enter, leave, &reader, "profile"}, .texts = names_new()};
    bool has_graphs = xml_read(&reader.xml) && reader.is_call_graph;
    for (size_t column = 0; has_graphs && column < reader.events.count; column++)
        emit_call_graph(&reader, column);
    for (size_t i = 0; i < reader.counts.count && !reader.is_call_graph && !sink->failed; i++) {
        struct place place = place_of(&reader, reader.counts.items[i].owner);
        oprofile_set_stack(sink, &place);
        sink->metric = reader.events.items[reader.counts.items[i].column].metric;
        sink_emit(sink, reader.counts.items[i].value);
    }
    names_free(reader.texts);
    map_free(&reader.symbol_names);
    map_free(&reader.symbol_files);
    map_free(&reader.symbol_lines);
    map_free(&reader.class_events);
    free(reader.events.items);
    free(reader.counts.items);
}

static void parse(const void *plan, struct sink *sink)
{
    xml_each_document(sink, read_document);
}

const struct format format_oprofile_xml = {
    .name = "oprofile-xml",
    .summary = "OProfile: opreport --xml",
    .probe = probe,
    .is_telling = is_root,
    .parse = parse,
};
