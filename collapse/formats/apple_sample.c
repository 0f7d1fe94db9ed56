/* The call graph that macOS's `sample` prints, with inclusive counts:
 *
 *     Call graph:
 *         825 Thread_15758523   DispatchQueue_1: com.apple.main-thread  (serial)
 *         + 825 start  (in libdyld.dylib) + 1  [0x7fff737cf3d5]
 */
#include "collapse/reader.h"
#include "collapse/shapes/documents.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/syntax/prefixes.h"
#include "collapse/tidy.h"

struct reader {
    struct sink *sink;
    struct indented_tree tree;
    struct buffer marks;
    bool in_graph, in_summaries;
};

static bool is_start(struct slice line)
{
    return slice_is(line, "Call graph:");
}

static bool is_tree_mark(char c)
{
    static const bool marks[256] = {[' '] = true, ['+'] = true, ['!'] = true, [':'] = true, ['|'] = true};
    return marks[(unsigned char)c];
}

/* Takes the marks, such as `+ ! : |`, that indent a row, and returns how many there are. A deep row has mostly the same
 * marks as the row before. Those are kept in `marks`, since comparing is faster than testing each byte. */
static size_t take_marks(struct slice *line, struct buffer *marks)
{
    marks->size = slice_common_prefix(buffer_slice(marks), *line);
    *line = slice_from(*line, marks->size);
    buffer_add(marks, slice_take_while(line, is_tree_mark));
    return marks->size;
}

/* A row with debugging information ends in `[ADDRESS]  FILE:LINE`. */
static frame_id name_row(struct sink *sink, struct slice text)
{
    struct slice symbol = text, module = SLICE(""), location;
    if (slice_starts(text, "Thread_"))
        return sink->options->no_comm
                   ? NO_NAME
                   : sink_describe(sink, sink_name(sink, text), &(struct frame_details){.kind = KIND_TASK});
    if (slice_cut(text, "  (in ", &symbol, &module))
        module = slice_take_until(&module, ')');
    bool is_nameless = slice_starts(symbol, "???");
    name_id name = is_nameless ? tidy_nameless_name(sink, module)
                               : tidy_name_in(sink, sink->options->no_modules ? SLICE("") : module, symbol);
    if (!sink_wants_details(sink))
        return name;
    struct frame_details details = {.module = module};
    if (!is_nameless)
        details.function = sink_text(sink, tidy_name(sink, symbol));
    if (slice_cut_last(text, "]  ", NULL, &location))
        tidy_read_location(location, &details);
    return sink_describe(sink, name, &details);
}

/* Reads what follows `Thread_`, which is `ID`, `ID: NAME` or `ID   DispatchQueue_1: QUEUE  (serial)`. */
static thread_id read_thread(struct sink *sink, struct slice text)
{
    struct slice id = slice_take_while(&text, is_digit);
    slice_cut(text, ": ", NULL, &text);
    slice_cut(slice_trim(text), "  ", &text, NULL);
    return sink_thread(sink, slice_trim(text), id, SLICE(""));
}

static bool is_preamble(struct slice line)
{
    static const char *const starts[] = {"Analysis of sampling ",
                                         "Sampling process ",
                                         "Sampling completed",
                                         "Sample analysis of process ",
                                         "Process:  ",
                                         "Path:  ",
                                         "Load Address:  ",
                                         "Identifier:  ",
                                         "Version:  ",
                                         "Build Info:  ",
                                         "Code Type:  ",
                                         "Platform:  ",
                                         "Parent Process:  ",
                                         "Target Type:  ",
                                         "Date/Time:  ",
                                         "Launch Time:  ",
                                         "OS Version:  ",
                                         "Report Version:  ",
                                         "Analysis Tool:  ",
                                         "Analysis Tool Version:  ",
                                         "Physical footprint",
                                         "Idle exit:  ",
                                         NULL};
    return slice_is(line, "----") || starts_with_any(line, starts);
}

static bool is_summary_heading(struct slice line)
{
    static const char *const starts[] = {"Total number in stack (", "Sort by top of stack, ", "Binary Images:", NULL};
    return starts_with_any(line, starts);
}

/* Whether the text after a count names a thread, or a function with its image or address. */
static bool is_row_text(struct slice text)
{
    return slice_starts(text, "Thread_") || slice_holds(text, "  (in ") || slice_starts(text, "???") ||
           (slice_last(text) == ']' && slice_holds(text, "  [0x"));
}

static enum line_kind read_row(struct reader *reader, struct slice line)
{
    enum { THREAD_INDENT = 4 };
    uint64_t count;
    size_t indent = take_marks(&line, &reader->marks);
    if (!indent || !slice_to_u64(slice_take_word(&line), &count))
        return LINE_STRAY;
    line = slice_trim_left(line);
    /* A line that starts with the tree's own marks is surely a row, whatever its text. */
    if (!slice_starts(buffer_slice(&reader->marks), "    + ") && !is_row_text(line))
        return indent > THREAD_INDENT ? LINE_DAMAGED : LINE_STRAY;
    indented_tree_add(&reader->tree, indent, name_row(reader->sink, line), count);
    /* The thread is set only now, because adding the row emitted the last stacks of the previous thread. */
    if (slice_take(&line, "Thread_"))
        reader->sink->thread = read_thread(reader->sink, line);
    return LINE_READ;
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    if (is_start(line)) {
        if (reader->in_graph || reader->in_summaries)
            return LINE_OF_NEXT_DOCUMENT;
        reader->sink->metric = sink_metric(reader->sink, SLICE("samples"), SLICE("samples"));
        reader->in_graph = true;
        return LINE_READ;
    }
    if (reader->in_graph && is_tree_mark(line.data[0]))
        return read_row(reader, line);
    if (is_summary_heading(line)) {
        reader->in_graph = false;
        reader->in_summaries = true;
        return LINE_READ;
    }
    bool is_image = slice_starts(slice_trim_left(line), "0x") && slice_holds(line, " - ");
    return line_read_if(is_preamble(line) || (reader->in_summaries &&
                                              (is_image || slice_holds(line, "  (in ") || slice_holds(line, " ??? "))));
}

static void end_report(void *context)
{
    struct reader *reader = context;
    indented_tree_end(&reader->tree);
    reader->sink->thread = NO_THREAD;
    reader->in_graph = reader->in_summaries = false;
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink, {sink, .is_inclusive = true}};
    documents_read_lines(sink, &reader, read_line, end_report);
    buffer_free(&reader.marks);
}

const struct format format_apple_sample = {
    .name = "sample",
    .summary = "macOS's sample",
    .is_telling = is_start,
    .parse = parse,
};
