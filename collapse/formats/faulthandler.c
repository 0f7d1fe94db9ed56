/* The dumps of Python's faulthandler. Each thread's stack counts once.
 *
 *     Thread 0x00007fb9df02c6c0 (most recent call first):
 *       File "/home/dev/app/job.py", line 8 in work
 */
#include "collapse/reader.h"
#include "collapse/syntax/file_line.h"
#include "collapse/syntax/prefixes.h"
#include "core/utf8.h"

static bool is_header(struct slice line)
{
    line = slice_trim_left(line);
    return slice_ends(line, " (most recent call first):") &&
           (slice_starts(line, "Thread 0x") || slice_starts(line, "Current thread 0x") ||
            slice_starts(line, "Stack ("));
}

/* Splits `File "job.py", line 8 in work`. It refuses a frame of an exception's traceback, which has a comma before the
 * `in`. */
static bool split_frame(struct slice line, struct slice *file, struct slice *number, struct slice *function)
{
    line = slice_trim_left(line);
    return slice_take(&line, "File ") && slice_cut_last(line, ", line ", file, &line) &&
           slice_cut(line, " in ", number, function) && slice_last(*number) != ',';
}

static bool is_frame(struct slice line)
{
    struct slice file, number, function;
    return split_frame(line, &file, &number, &function);
}

static bool is_telling(struct slice line)
{
    return is_header(line) || is_frame(line);
}

static bool is_furniture(struct slice line)
{
    static const char *const starts[] = {"Timeout (",
                                         "Fatal Python error: ",
                                         "Windows fatal exception: ",
                                         "Extension modules: ",
                                         "Python runtime state",
                                         "Current thread's C stack",
                                         "Binary file ",
                                         "Garbage-collecting",
                                         "<",
                                         NULL};
    return starts_with_any(slice_trim_left(line), starts);
}

static bool starts_record(const void *plan, struct slice previous, struct slice line)
{
    return is_header(line);
}

/* Appends text with its escapes undone. Python writes every character outside ASCII like \xf6, \u20ac or \U0001f600. */
static void add_unescaped(struct buffer *out, struct slice text)
{
    for (struct slice before; slice_cut(text, "\\", &before, &text);) {
        char kind = slice_at(text, 0);
        size_t digits = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;
        uint64_t code;
        buffer_add(out, before);
        if (text.size > digits && slice_hex_to_u64(slice_first(slice_from(text, 1), digits), &code) && code > 0x7F &&
            code <= 0x10FFFF) {
            utf8_add(out, (uint32_t)code);
            text = slice_from(text, 1 + digits);
        } else {
            buffer_add_byte(out, '\\');
        }
    }
    buffer_add(out, text);
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice file, number, function;
    if (!split_frame(line, &file, &number, &function))
        return;
    slice_take(&file, "\"");
    slice_drop_suffix(&file, "\"");
    sink->text.size = 0;
    add_unescaped(&sink->text, file);
    size_t file_end = sink->text.size;
    buffer_printf(&sink->text, ":%.*s:", SLICE_ARG(number));
    size_t function_start = sink->text.size;
    add_unescaped(&sink->text, function);
    struct slice name = buffer_slice(&sink->text);
    sink_push_text(sink, name);
    struct frame_details details = {.function = slice_from(name, function_start),
                                    .file = slice_first(name, file_end),
                                    .line = file_line_number(number)};
    sink_describe_leaf(sink, &details);
}

/* Reads the thread from a header that has `Thread ID` or `Current thread ID`. Since Python 3.14, the thread's name
 * follows in brackets. A dump of a single thread may give neither. */
static thread_id read_thread(struct sink *sink, struct slice header)
{
    struct slice name = SLICE("");
    if (!slice_cut(header, "hread ", NULL, &header))
        return NO_THREAD;
    struct slice id = slice_take_word(&header);
    if (slice_take(&header, " ["))
        slice_cut_last(header, "]", &name, NULL);
    return sink_thread(sink, name, id, SLICE(""));
}

static void parse(const void *plan, struct sink *sink)
{
    bool in_thread = false;
    sink->metric = sink_metric(sink, SLICE("stacks"), SLICE("stacks"));
    for (struct slice line; sink_line(sink, &line);) {
        size_t depth = sink->stack.count;
        if (in_thread && is_blank(slice_at(line, 0)))
            sink_push_line(sink, line, read_frame);
        if (!line.size || sink->stack.count > depth)
            continue;
        if (is_header(line)) {
            if (in_thread)
                sink_emit_reversed(sink, 1);
            in_thread = true;
            sink->thread = read_thread(sink, line);
        } else if (in_thread && slice_is(line, "  ...")) { /* a dump stops at 100 frames */
            sink_push_text(sink, SLICE("[frames elided]"));
        } else {
            (is_furniture(line) ? sink_pass_over : sink_unreadable)(sink);
        }
    }
    if (in_thread)
        sink_emit_reversed(sink, 1);
}

const struct format format_faulthandler = {
    .name = "faulthandler",
    .summary = "Python's faulthandler dumps",
    .standing = STANDING_DUMP,
    .is_telling = is_telling,
    .starts_record = starts_record,
    .parse = parse,
};
