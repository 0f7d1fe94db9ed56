/* A graph that flamegraph drew, read back from the tree packed inside it. docs/svg-format.md describes it. */
#include "collapse/syntax/xml_reader.h"
#include "core/base64.h"
#include "core/deflate.h"
#include "profile/packed.h"

struct reader {
    struct xml_reader xml;
    size_t profile_depth; /* of the open profile element, or 0 */
    bool has_profile;
    struct buffer deflated;
};

static bool is_root(struct slice line)
{
    return slice_starts(line, "<svg");
}

static enum match probe(const struct head *head)
{
    return is_root(xml_root(head)) ? MATCH_CERTAIN : MATCH_NO;
}

static void enter(struct xml_reader *xml, const char *element, const char **attributes)
{
    struct reader *reader = xml->context;
    xml->wants_text = reader->profile_depth && strcmp(element, "piece") == 0;
    if (strcmp(element, "profile") != 0 || reader->profile_depth)
        return;
    uint64_t version;
    if (!slice_to_u64(xml_value(attributes, "version"), &version) || version != PACKED_VERSION)
        xml_fail(xml, "the graph's data is of a version that this program does not know; a newer one may read it");
    struct slice metric = xml_value(attributes, "metric"), caveat = xml_value(attributes, "caveat");
    if (metric.size)
        xml->sink->metric = sink_metric(xml->sink, metric, xml_value(attributes, "unit"));
    if (caveat.size)
        sink_caveat(xml->sink, caveat.data);
    reader->profile_depth = xml->depth;
    reader->has_profile = true;
}

static name_id read_name(void *sink, struct slice text)
{
    return sink_intern(sink, text);
}

static bool read_node(void *context, const struct packed_node *node)
{
    struct sink *sink = context;
    size_t hidden = 1 + sink->options->no_comm; /* the root, and perhaps the process */
    sink_truncate(sink, node->depth > hidden ? node->depth - hidden : 0);
    if (node->name && node->depth >= hidden)
        sink_push(sink, node->name);
    if (sink->stack.count > MAX_DEPTH)
        sink_fail_too_deep(sink);
    if (node->self[AFTER].digits || node->self[BEFORE].digits) {
        sink_emit_to(sink, AFTER, node->self[AFTER]);
        if (node->has_before)
            sink_emit_to(sink, BEFORE, node->self[BEFORE]);
    }
    return !sink->failed;
}

static void leave(struct xml_reader *xml, const char *element)
{
    struct reader *reader = xml->context;
    if (xml->wants_text &&
        (!base64_decode(&reader->deflated, buffer_slice(&xml->text)) || reader->deflated.size > MAX_UNPACKED_SIZE))
        xml_fail(xml, "the graph's data is damaged");
    if (xml->depth != reader->profile_depth)
        return;
    struct buffer inflated = {0};
    if (!inflate_whole(buffer_slice(&reader->deflated), MAX_UNPACKED_SIZE, &inflated) ||
        !packed_read(buffer_slice(&inflated), &(struct packed_visitor){read_name, read_node, xml->sink}))
        xml_fail(xml, "the graph's data is damaged, or unpacks to more than the limit of 256 MiB");
    buffer_free(&inflated);
    reader->profile_depth = reader->deflated.size = 0;
}

static void read_document(struct sink *sink)
{
    struct reader reader = {.xml = {sink, enter, leave, &reader, "svg"}};
    if (xml_read(&reader.xml) && !reader.has_profile)
        sink_fail(sink, "this SVG holds no stacks: it was drawn with --static, or by another tool");
    buffer_free(&reader.deflated);
}

static void parse(const void *layout, struct sink *sink)
{
    xml_each_document(sink, read_document);
}

const struct format format_svg = {
    .name = "svg",
    .summary = "A graph that flamegraph drew",
    .probe = probe,
    .is_telling = is_root,
    .parse = parse,
};
