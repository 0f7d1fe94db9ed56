/* Java's exception traces, among any other lines of a log. Each stack counts once, and so does that of each cause.
 *
 *     Caused by: java.lang.NumberFormatException: For input string: "x1"
 *     	at Shop.load(Shop.java:4)
 *     	... 2 more
 */
#include "collapse/formats/java/frames.h"
#include "collapse/syntax/noise.h"

/* An earlier stack, from which a cause or a suppressed exception takes the frames that `... 2 more` stands for. `start`
 * is an index into the reader's `frames`. */
struct enclosing {
    size_t indent, start;
};

struct reader {
    struct sink *sink;
    size_t indent; /* the indent of the current stack's frames */
    VEC(struct enclosing) levels;
    VEC(name_id) frames; /* the frames of all levels, each leaf first */
};

static bool is_telling(struct slice line)
{
    return java_is_frame(line) && slice_holds(java_method(line), ".") && slice_holds(line, "(") &&
           !slice_holds(java_method(line), " ");
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    java_push_method(sink, java_method(line), line);
}

static bool is_elision(struct slice line)
{
    return slice_starts(slice_trim_left(line), "... ") && (slice_ends(line, " more") || slice_ends(line, " omitted"));
}

static bool starts_record(const void *plan, struct slice previous, struct slice line)
{
    return line.size && !is_blank(line.data[0]) && !slice_starts(line, "Caused by") && noise_names_exception(line);
}

/* Completes the current stack with the `shared` outermost frames of the stack that encloses it, and emits it. For a
 * cause, that is the last stack with the same indent. For a suppressed exception, it is the last with a smaller one. */
static void end_stack(struct reader *reader, uint64_t shared)
{
    struct sink *sink = reader->sink;
    while (reader->levels.count && VEC_LAST(reader->levels).indent > reader->indent)
        reader->frames.count = reader->levels.items[--reader->levels.count].start;
    size_t start = reader->levels.count ? VEC_LAST(reader->levels).start : 0;
    for (size_t at = reader->frames.count - MIN(shared, reader->frames.count - start); at < reader->frames.count; at++)
        sink_push(sink, reader->frames.items[at]);
    if (reader->levels.count && VEC_LAST(reader->levels).indent == reader->indent)
        reader->frames.count = start;
    else
        VEC_NEXT(reader->levels) = (struct enclosing){reader->indent, reader->frames.count};
    VEC_EACH(name, sink->stack)
        VEC_NEXT(reader->frames) = *name;
    sink_emit_reversed(sink, 1);
}

/* Only an uncaught exception names its thread. */
static thread_id read_thread(struct sink *sink, struct slice line)
{
    struct slice name;
    if (!slice_cut(line, "Exception in thread \"", NULL, &line) || !slice_cut(line, "\" ", &name, NULL))
        return NO_THREAD;
    return sink_thread(sink, name, SLICE(""), SLICE(""));
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink};
    sink->metric = sink_metric(sink, SLICE("exceptions"), SLICE("exceptions"));
    for (struct slice line; sink_line(sink, &line);) {
        uint64_t shared = 0;
        if (java_is_frame(line)) {
            reader.indent = slice_indent(line);
            sink_push_line(sink, line, read_frame);
        } else if (is_elision(line)) {
            reader.indent = slice_indent(line);
            struct slice rest = line;
            slice_take_word(&rest);
            slice_to_u64(slice_take_word(&rest), &shared);
            end_stack(&reader, shared);
        } else if (line.size) {
            /* Another thread may log in the midst of a trace, so only the next exception ends it. */
            if (sink->stack.count && noise_names_exception(line))
                end_stack(&reader, 0);
            if (!sink->stack.count && starts_record(plan, line, line)) {
                reader.levels.count = reader.frames.count = 0;
                sink->thread = read_thread(sink, line);
            }
            sink_pass_over(sink);
        }
    }
    if (sink->stack.count)
        end_stack(&reader, 0);
    free(reader.levels.items);
    free(reader.frames.items);
}

const struct format format_java_exceptions = {
    .name = "java-exceptions",
    .summary = "Java exception traces, as in a log",
    .standing = STANDING_EXCEPTIONS,
    .is_telling = is_telling,
    .starts_record = starts_record,
    .parse = parse,
    .family = &java_family,
};
