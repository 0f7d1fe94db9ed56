/* The call graph that macOS's `sample` prints, with inclusive counts:
 *
 *     Call graph:
 *         825 Thread_15758523   DispatchQueue_1: com.apple.main-thread  (serial)
 *         + 825 start  (in libdyld.dylib) + 1  [0x7fff737cf3d5]
 */
#include "collapse/format.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/tidy.h"

static bool is_start(struct slice line)
{
    return slice_is(line, "Call graph:");
}

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_start);
}

static bool is_tree_mark(char c)
{
    static const bool marks[256] = {[' '] = true, ['+'] = true, ['!'] = true, [':'] = true, ['|'] = true};
    return marks[(unsigned char)c];
}

/* Most of a deep row's marks are those of the row before, which can be compared many at a time. */
static size_t take_marks(struct slice *line, struct buffer *marks)
{
    marks->size = slice_common_prefix(buffer_slice(marks), *line);
    *line = slice_from(*line, marks->size);
    buffer_add(marks, slice_take_while(line, is_tree_mark));
    return marks->size;
}

static name_id name_row(struct sink *sink, struct slice text)
{
    struct slice symbol = text, module = SLICE("");
    if (slice_starts(text, "Thread_"))
        return sink->options->no_comm ? NO_NAME : sink_name(sink, text);
    if (slice_cut(text, "  (in ", &symbol, &module))
        module = slice_take_until(&module, ')');
    if (slice_starts(symbol, "???"))
        return tidy_nameless_name(sink, module);
    return tidy_name_in(sink, sink->options->no_modules ? SLICE("") : module, symbol);
}

static void parse(const void *layout, struct sink *sink)
{
    struct indented_tree tree = {sink, .is_inclusive = true};
    struct buffer marks = {0};
    bool in_graph = false;
    sink->metric = sink_metric(sink, SLICE("samples"), SLICE("samples"));
    for (struct slice line; sink_line(sink, &line);) {
        uint64_t count;
        size_t indent = take_marks(&line, &marks);
        if (line.size && !indent)
            in_graph = is_start(line);
        else if (in_graph && slice_to_u64(slice_take_word(&line), &count))
            indented_tree_add(&tree, indent, name_row(sink, slice_trim_left(line)), count);
        else if (in_graph && indent)
            sink_unreadable(sink);
    }
    indented_tree_end(&tree);
    buffer_free(&marks);
}

const struct format format_apple_sample = {
    .name = "sample",
    .summary = "macOS's sample",
    .probe = probe,
    .parse = parse,
};
