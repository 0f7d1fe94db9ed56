#include "collapse/shapes/xml_reader.h"

#include <expat.h>

enum { CHUNK_SIZE = 128 << 10, MAX_NESTING = 1000 };

static bool opens_tag(struct slice line)
{
    return slice_starts(slice_trim_left(line), "<");
}

struct slice xml_root(const struct head *head)
{
    /* A whole document can be one line. */
    struct slice rest = slice_trim_left(probe_find(&(struct head){.text = head->bytes}, opens_tag));
    while ((slice_starts(rest, "<?") || slice_starts(rest, "<!")) && slice_cut(slice_from(rest, 1), "<", NULL, &rest))
        rest = slice_between(rest.data - 1, slice_end(rest));
    return rest;
}

void xml_fail(struct xml_reader *reader, const char *cause)
{
    reader->sink->lines.number += XML_GetCurrentLineNumber(reader->parser);
    sink_fail(reader->sink, "%s", cause);
}

struct slice xml_value(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0)
            return slice_of(attributes[1]);
    return SLICE("");
}

uint64_t xml_number(struct xml_reader *reader)
{
    uint64_t number = 0;
    buffer_replace_byte(&reader->text, '\n', ' ');
    if (!slice_to_u64(slice_trim(buffer_slice(&reader->text)), &number))
        xml_fail(reader, "expected a whole number");
    return number;
}

static void stop_if_failed(struct xml_reader *reader)
{
    if (reader->sink->failed)
        XML_StopParser(reader->parser, XML_FALSE);
}

static void on_text(void *opaque, const char *text, int size)
{
    struct xml_reader *reader = opaque;
    buffer_add(&reader->text, (struct slice){text, (size_t)size});
    if (reader->text.size > MAX_RECORD_SIZE)
        xml_fail(reader, "an element's text is longer than the limit of 64 MiB");
    stop_if_failed(reader);
}

static void on_enter(void *opaque, const char *element, const char **attributes)
{
    struct xml_reader *reader = opaque;
    reader->wants_text = false;
    if (++reader->depth > MAX_NESTING)
        xml_fail(reader, "elements are nested deeper than the limit of 1000");
    if (!reader->sink->failed)
        reader->enter(reader, element, attributes);
    reader->text.size = 0;
    XML_SetCharacterDataHandler(reader->parser, reader->wants_text ? on_text : NULL);
    stop_if_failed(reader);
}

static void on_leave(void *opaque, const char *element)
{
    struct xml_reader *reader = opaque;
    if (!reader->sink->failed)
        reader->leave(reader, element);
    reader->depth--;
    reader->wants_text = false;
    XML_SetCharacterDataHandler(reader->parser, NULL);
    stop_if_failed(reader);
}

static void on_entity(void *opaque, const char *name, int is_parameter, const char *value, int size, const char *base,
                      const char *system_id, const char *public_id, const char *notation)
{
    xml_fail(opaque, "the XML declares an entity, which no profile needs");
    stop_if_failed(opaque);
}

static void skip_banner(struct sink *sink)
{
    struct slice start = source_peek(sink->source, 64 << 10);
    struct slice document = slice_trim_left(probe_find(&(struct head){.text = start}, opens_tag));
    if (!document.size)
        return;
    for (const char *at = start.data; at < document.data; at++)
        sink->lines.number += *at == '\n';
    source_skip(sink->source, (size_t)(document.data - start.data));
}

bool xml_read(struct xml_reader *reader)
{
    struct sink *sink = reader->sink;
    /* By now a source is UTF-8 or ASCII, even if its declaration says UTF-16. */
    XML_Parser parser = reader->parser = allocated(XML_ParserCreate("UTF-8"));
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, on_enter, on_leave);
    XML_SetEntityDeclHandler(parser, on_entity);
    skip_banner(sink);
    for (uint64_t fed = 0, size = 1; size && !sink->failed; fed += size) {
        /* expat reads an unfinished tag again with each chunk, so chunks grow with it. */
        uint64_t unfinished = fed - (uint64_t)MAX(XML_GetCurrentByteIndex(parser), 0);
        if (unfinished > MAX_RECORD_SIZE) {
            xml_fail(reader, "a tag is longer than the limit of 64 MiB");
            break;
        }
        size_t room = MAX(unfinished, CHUNK_SIZE);
        size = source_read(sink->source, allocated(XML_GetBuffer(parser, (int)room)), room);
        if (XML_ParseBuffer(parser, (int)size, !size) != XML_STATUS_ERROR || sink->failed)
            continue;
        if (XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY)
            out_of_memory();
        xml_fail(reader, size ? XML_ErrorString(XML_GetErrorCode(parser)) : "the XML is cut off");
    }
    XML_ParserFree(parser);
    buffer_free(&reader->text);
    return !sink->failed;
}
