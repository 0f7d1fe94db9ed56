#include "collapse/shapes/v8_json.h"
#include "collapse/syntax/file_line.h"

#include "collapse/syntax/urls.h"

const struct json_rule v8_rules[] = {
    {V8_NODES, JSON_ELEMENT, V8_NODE},
    {V8_NODE, "id", V8_ID},
    {V8_NODE, "parent", V8_PARENT},
    {V8_NODE, "hitCount", V8_HITS},
    {V8_NODE, "selfSize", V8_SELF_SIZE},
    {V8_NODE, "children", V8_CHILDREN},
    {V8_CHILDREN, JSON_ELEMENT, V8_NODE},
    {V8_NODE, "callFrame", V8_CALL_FRAME},
    {V8_CALL_FRAME, "functionName", V8_FUNCTION},
    {V8_CALL_FRAME, "url", V8_URL},
    {V8_CALL_FRAME, "lineNumber", V8_LINE},
    /* Old files have no `callFrame`, and put its members in the node itself. */
    {V8_NODE, "functionName", V8_FUNCTION},
    {V8_NODE, "url", V8_URL},
    {V8_NODE, "lineNumber", V8_LINE},
    {V8_SAMPLES, JSON_ELEMENT, V8_SAMPLE},
    {V8_DELTAS, JSON_ELEMENT, V8_DELTA},
    {V8_TIMES, JSON_ELEMENT, V8_TIME},
    {0},
};

int64_t v8_read_id(struct sink *sink, struct slice text)
{
    int64_t id;
    if (json_number(text, 0, &id))
        return id;
    return text.size ? V8_NO_ID + sink_name(sink, text) : V8_NO_ID;
}

static struct v8_text keep_text(struct v8_reader *reader, struct slice text)
{
    buffer_add(&reader->texts, text);
    return (struct v8_text){reader->texts.size - text.size, text.size};
}

static struct slice kept_text(const struct v8_reader *reader, struct v8_text text)
{
    return (struct slice){buffer_slice(&reader->texts).data + text.start, text.size};
}

static void add_time(struct v8_reader *reader, struct slice microseconds)
{
    int64_t time_ns = 0;
    if (!json_number(microseconds, 3, &time_ns))
        json_parser_stop(reader->parser, "a sample has no usable time");
    VEC_NEXT(reader->profile.times_ns) = time_ns;
}

void v8_read_value(void *state, unsigned place, struct slice text)
{
    struct v8_reader *reader = state;
    switch (place) {
    case V8_START:
        reader->profile.has_start = json_number(text, 3, &reader->profile.start_ns);
        break;
    case V8_NODE: /* a child that is given by its id */
        if (reader->open.count)
            VEC_NEXT(reader->children) = v8_read_id(reader->sink, text);
        break;
    case V8_ID:
        VEC_LAST(reader->open).id = v8_read_id(reader->sink, text);
        break;
    case V8_PARENT:
        VEC_LAST(reader->open).parent = v8_read_id(reader->sink, text);
        break;
    case V8_HITS:
    case V8_SELF_SIZE:
        reader->has_sizes |= place == V8_SELF_SIZE;
        json_number(text, 0, &VEC_LAST(reader->open).hits);
        break;
    case V8_FUNCTION:
        VEC_LAST(reader->open).function = keep_text(reader, text);
        break;
    case V8_URL:
        VEC_LAST(reader->open).url = keep_text(reader, text);
        break;
    case V8_LINE:
        json_number(text, 0, &VEC_LAST(reader->open).line);
        break;
    case V8_SAMPLE:
        VEC_NEXT(reader->profile.samples) = v8_read_id(reader->sink, text);
        break;
    case V8_DELTA:
        reader->profile.has_deltas = true;
        add_time(reader, text);
        break;
    case V8_TIME:
        add_time(reader, text);
        break;
    default:
        break;
    }
}

void v8_read_open(void *state, unsigned place)
{
    struct v8_reader *reader = state;
    if (place == V8_NODE) {
        /* A nested node needs no id of its own, so it is given one that no file has. */
        int64_t id = INT64_MAX - (int64_t)(reader->node_count++);
        VEC_NEXT(reader->open) = (struct v8_open_node){id, V8_NO_ID, .first_child = reader->children.count,
                                                       .first_text = reader->texts.size};
    } else if (place == V8_CALL_FRAME) {
        VEC_LAST(reader->open).lines_from_zero = true;
    }
}

static void add_line_number(struct buffer *out, uint64_t line)
{
    char digits[24], *end = digits + sizeof digits, *start = end;
    do
        *--start = (char)('0' + line % 10);
    while (line /= 10);
    *--start = ':';
    buffer_add(out, slice_between(start, end));
}

/* Names a frame `FUNCTION URL:LINE`, because many functions share a name or have none. The line is the one on which the
 * function begins. V8's `positionTicks` count hits by line, but are not used: they do not say which samples the hits
 * were, so their weight is unknown. */
static frame_id frame_of(struct v8_reader *reader, const struct v8_open_node *node)
{
    struct sink *sink = reader->sink;
    struct slice function = kept_text(reader, node->function), url = kept_text(reader, node->url);
    struct buffer *name = &sink->text;
    if (slice_is(function, "(root)"))
        return NO_NAME;
    name->size = 0;
    if (urls_may_be_in(function))
        urls_add_text(name, function);
    else
        buffer_add(name, function.size ? function : SLICE("(anonymous)"));
    if (!url.size)
        return sink_name(sink, buffer_slice(name));
    size_t function_end = name->size;
    buffer_add_byte(name, ' ');
    urls_add_location(name, url);
    size_t file_end = name->size;
    uint64_t line = (uint64_t)node->line + node->lines_from_zero;
    add_line_number(name, line);
    struct slice text = buffer_slice(name);
    frame_id frame = sink_name(sink, text);
    if (!sink_wants_details(sink))
        return frame;
    struct frame_details details = {.function = slice_first(text, function_end),
                                    .file = slice_between(text.data + function_end + 1, text.data + file_end),
                                    .line = file_line_fit(line)};
    return sink_describe(sink, frame, &details);
}

void v8_read_close(void *state, unsigned place)
{
    struct v8_reader *reader = state;
    if (place != V8_NODE)
        return;
    const struct v8_open_node *node = &reader->open.items[--reader->open.count];
    VEC_NEXT(reader->profile.nodes) = (struct v8_node){node->id, (uint64_t)MAX(node->hits, 0), frame_of(reader, node)};
    if (node->parent != V8_NO_ID && node->parent != -1)
        VEC_NEXT(reader->profile.calls) = (struct v8_call){node->parent, node->id};
    for (size_t i = node->first_child; i < reader->children.count; i++)
        VEC_NEXT(reader->profile.calls) = (struct v8_call){node->id, reader->children.items[i]};
    reader->children.count = node->first_child;
    reader->texts.size = node->first_text;
    if (reader->open.count)
        VEC_NEXT(reader->children) = node->id;
}

void v8_reader_free(struct v8_reader *reader)
{
    v8_free(&reader->profile);
    free(reader->open.items);
    free(reader->children.items);
    buffer_free(&reader->texts);
}
