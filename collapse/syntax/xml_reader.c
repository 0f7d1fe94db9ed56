#include "collapse/syntax/xml_reader.h"

#include "collapse/syntax/json_search.h"

#include <expat.h>

enum { FIRST_CHUNK_SIZE = 1 << 10, CHUNK_SIZE = 128 << 10, MAX_NESTING = 1000 };

static bool opens_tag(struct slice line)
{
    slice_take(&line, UTF8_BYTE_ORDER_MARK);
    line = slice_trim_left(line);
    return slice_take(&line, "<") && (is_letter(slice_at(line, 0)) || is_one_of(slice_at(line, 0), "?!"));
}

struct slice xml_root(const struct head *head)
{
    /* This searches `bytes` and not `text`, because a whole document can be one line that is longer than the head. */
    struct slice rest = slice_trim_left(probe_find(&(struct head){.text = head->bytes}, opens_tag));
    while ((slice_starts(rest, "<?") || slice_starts(rest, "<!")) && slice_cut(slice_from(rest, 1), "<", NULL, &rest))
        rest = slice_between(rest.data - 1, slice_end(rest));
    return rest;
}

void xml_fail(struct xml_reader *reader, const char *cause)
{
    sink_count_lines(reader->sink, XML_GetCurrentLineNumber(reader->parser));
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
    if (reader->depth == 1 && strcmp(element, reader->root) != 0)
        xml_fail(reader, "another format begins here: this XML document is of another kind");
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
    if (reader->depth || reader->sink->failed)
        return;
    reader->size =
        (uint64_t)XML_GetCurrentByteIndex(reader->parser) + (uint64_t)XML_GetCurrentByteCount(reader->parser);
    sink_count_lines(reader->sink, XML_GetCurrentLineNumber(reader->parser) - 1);
    XML_StopParser(reader->parser, XML_FALSE);
}

static void on_entity(void *opaque, const char *name, int is_parameter, const char *value, int size, const char *base,
                      const char *system_id, const char *public_id, const char *notation)
{
    xml_fail(opaque, "the XML declares an entity, which no profile needs");
    stop_if_failed(opaque);
}

static bool is_whole_comment(struct slice line)
{
    struct slice after;
    return slice_starts(slice_trim_left(line), "<!--") && slice_cut(line, "-->", NULL, &after) && !after.size;
}

/* Skips the lines before the next document. Returns false if there is no document. */
static bool find_document(struct sink *sink)
{
    for (struct slice text; !sink->failed && (text = source_peek(sink_source(sink), CHUNK_SIZE)).size;) {
        struct slice rest = text, line = slice_take_line(&rest);
        if (is_whole_comment(line)) {
            sink_count_lines(sink, 1);
            source_skip(sink_source(sink), text.size - rest.size);
        } else if (opens_tag(line)) {
            source_skip(sink_source(sink), (size_t)(slice_find_byte(line, '<') - text.data));
            return true;
        } else {
            /* Skip many lines at once, since each peek may move the unread bytes. The last line is left, because it may
             * not be whole yet. */
            size_t size = text.size - rest.size;
            while (!opens_tag(slice_take_line(&rest)) && rest.size)
                size = text.size - rest.size;
            struct json_found json = json_search(slice_first(text, size), size < CHUNK_SIZE, false);
            sink_skip_banner(sink, json.kind ? json.passed : size);
            if (json.kind) {
                sink_count_lines(sink, 1);
                sink_fail(sink,
                          "a JSON profile begins here, in what was read as XML; pass joined files as separate inputs");
            }
        }
    }
    return false;
}

void xml_each_document(struct sink *sink, void (*read_document)(struct sink *sink))
{
    size_t count = 0;
    for (; find_document(sink); count++) {
        read_document(sink);
        sink_end_document(sink);
    }
    if (!count)
        sink_fail(sink, "there is no XML document");
}

bool xml_read(struct xml_reader *reader)
{
    struct sink *sink = reader->sink;
    /* The source has already converted any UTF-16, so the encoding that the document declares must be ignored. */
    XML_Parser parser = reader->parser = allocated(XML_ParserCreate("UTF-8"));
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, on_enter, on_leave);
    XML_SetEntityDeclHandler(parser, on_entity);
    /* Bytes are skipped in the source only once expat has parsed them. Whatever follows the document must stay there,
     * for the next one. */
    for (uint64_t fed = 0, skipped = 0; !reader->size && !sink->failed;) {
        size_t unfinished = fed - skipped;
        if (unfinished > MAX_RECORD_SIZE) {
            xml_fail(reader, "a tag is longer than the limit of 64 MiB");
            break;
        }
        /* expat reads an unfinished tag again with each chunk, so chunks grow with it. They start small, so that a
         * short document costs little. */
        size_t room = MAX(unfinished, MIN(fed + FIRST_CHUNK_SIZE, CHUNK_SIZE));
        struct slice chunk =
            slice_first(slice_from(source_peek(sink_source(sink), unfinished + room), unfinished), room);
        fed += chunk.size;
        bool ok = XML_Parse(parser, chunk.data, (int)chunk.size, !chunk.size) != XML_STATUS_ERROR || reader->size;
        if (!ok && XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY)
            out_of_memory();
        if (!ok && !sink->failed)
            xml_fail(reader, chunk.size ? XML_ErrorString(XML_GetErrorCode(parser)) : "the XML is cut off");
        uint64_t parsed = reader->size ? reader->size : (uint64_t)MAX(XML_GetCurrentByteIndex(parser), 0);
        if (parsed > skipped) {
            source_skip(sink_source(sink), parsed - skipped);
            skipped = parsed;
        }
    }
    XML_ParserFree(parser);
    buffer_free(&reader->text);
    return !sink->failed;
}
