/* GHC's .prof, from +RTS -p. The last two columns come only with -P. They give exact weights, where the others give
 * percentages:
 *
 *     COST CENTRE  MODULE  SRC         no.  entries  %time %alloc   %time %alloc  ticks     bytes
 *     MAIN         MAIN    <built-in>  168        0    2.6    0.0   100.0  100.0    510    456096
 */
#include "collapse/reader.h"
#include "collapse/shapes/documents.h"
#include "collapse/shapes/indented_tree.h"
#include "collapse/syntax/file_line.h"

enum { TIME, ALLOCATION, TICKS };

struct reader {
    struct sink *sink;
    uint64_t tick_us;
    bool in_summary, in_tree;
    bool is_exact;
    struct indented_tree tree;
};

static bool is_title(struct slice line)
{
    return slice_holds(line, "Time and Allocation Profiling Report");
}

static bool is_tree_heading(struct slice line)
{
    return slice_starts(line, "COST CENTRE") && slice_holds(line, " entries ");
}

static bool is_telling(struct slice line)
{
    return is_tree_heading(line) || is_title(line);
}

static void begin_tree(struct reader *reader, struct slice heading)
{
    struct sink *sink = reader->sink;
    bool is_exact = reader->is_exact = slice_ends(heading, "bytes");
    metric_columns *columns = &reader->tree.columns;
    struct metric_id time = sink_metric(sink, SLICE("time"), slice_of(is_exact ? "microseconds" : "percent"));
    struct metric_id allocation = sink_metric(sink, SLICE("alloc"), slice_of(is_exact ? "bytes" : "percent"));
    VEC_NEXT(*columns) = (struct metric_column){time, TIME, .decimals = !is_exact};
    VEC_NEXT(*columns) = (struct metric_column){allocation, ALLOCATION, .decimals = !is_exact};
    if (is_exact)
        VEC_NEXT(*columns) = (struct metric_column){sink_metric(sink, SLICE("ticks"), SLICE("ticks")), TICKS};
    metric_columns_offer(columns, sink, is_exact && sink->options->samples ? TICKS : TIME);
    reader->in_tree = true;
}

/* Reads `Main.hs:3:1-20` or `Main.hs:(3,1)-(5,20)`. Text such as `<built-in>` names no file. */
static void read_source_span(struct slice span, struct frame_details *details)
{
    struct slice file, rest;
    if (slice_cut_last(span, ":(", &file, &rest)) {
        details->file = file;
        details->line = file_line_number(slice_take_while(&rest, is_digit));
    } else if (slice_cut_last(span, ":", &file, NULL)) {
        file_line_parse(file, details);
    }
}

static void weigh_row(struct reader *reader, struct decimal time, struct decimal allocation)
{
    VEC_EACH(column, reader->tree.columns) {
        bool is_from_ticks = reader->is_exact && column->index == TIME;
        uint64_t factor = is_from_ticks ? reader->tick_us : reader->is_exact ? 1 : 10;
        column->weight = decimal_times(column->index == ALLOCATION ? allocation : time, factor);
        column->samples = is_from_ticks ? (uint32_t)MIN(time.digits, UINT32_MAX) : 0;
    }
}

static bool read_tree_row(struct reader *reader, struct slice line)
{
    struct sink *sink = reader->sink;
    size_t indent = slice_indent(line), exact_columns = reader->is_exact ? 2 : 0;
    struct frame_details details = {.function = slice_take_word(&line)};
    details.module = slice_take_word(&line);
    /* From the right: the exact columns, four percentages, the entries and the number. */
    struct decimal numbers[8];
    for (size_t i = 0; i < exact_columns + 6; i++) {
        struct slice word = slice_drop_word(&line);
        bool is_percentage = i >= exact_columns && i < exact_columns + 4;
        if (!decimal_parse(word, &numbers[i]) || (slice_at(word, word.size - 2) == '.') != is_percentage)
            return false;
    }
    if (!reader->tree.columns.count)
        return true;
    const struct decimal *own = reader->is_exact ? numbers : numbers + 2; /* past the inherited percentages */
    weigh_row(reader, own[1], own[0]);
    if (sink_wants_details(sink))
        read_source_span(slice_trim(line), &details);
    buffer_set(&sink->text, details.module);
    buffer_add_byte(&sink->text, '.');
    buffer_add(&sink->text, details.function);
    indented_tree_add_row(&reader->tree, indent,
                          sink_describe(sink, sink_name(sink, buffer_slice(&sink->text)), &details));
    return true;
}

/* The summary repeats the heaviest cost centres. A row ends in two percentages, and perhaps in ticks and bytes. */
static bool is_summary_row(struct slice line)
{
    size_t percentages = 0;
    struct decimal number;
    for (struct slice word; decimal_parse(word = slice_drop_word(&line), &number);)
        percentages += slice_holds(word, ".");
    return percentages == 2;
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    if (reader->in_tree && read_tree_row(reader, line))
        return LINE_READ;
    struct slice text = slice_trim_left(line), tick;
    bool is_total = slice_starts(text, "total time ") && slice_cut(text, " ticks @ ", NULL, &tick);
    bool is_heading = slice_starts(line, "COST CENTRE");
    if (reader->in_tree)
        return is_total || is_heading || is_title(line) ? LINE_OF_NEXT_DOCUMENT : LINE_STRAY;
    if (is_total && slice_to_u64(slice_take_word(&tick), &reader->tick_us) && slice_starts(tick, " ms"))
        reader->tick_us *= 1000;
    if (is_tree_heading(line))
        begin_tree(reader, line);
    reader->in_summary |= is_heading;
    return line_read_if(is_total || is_heading || is_title(line) || slice_holds(line, " +RTS ") ||
                        slice_starts(text, "total alloc =") ||
                        (slice_starts(text, "individual ") && slice_ends(text, " inherited")) ||
                        (reader->in_summary && is_summary_row(line)));
}

static struct reader new_reader(struct sink *sink)
{
    return (struct reader){sink, .tick_us = 1000, .tree.sink = sink};
}

static void end_report(void *context)
{
    struct reader *reader = context;
    if (!reader->in_tree)
        sink_fail(reader->sink, "the report ends before its tree of cost centres");
    indented_tree_end(&reader->tree);
    *reader = new_reader(reader->sink);
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = new_reader(sink);
    documents_read_lines(sink, &reader, read_line, end_report);
}

static bool set_metric(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    return set_text(spec, spec->name, field, allowed);
}

static const struct option_spec aliases[] = {
    {"alloc", NULL, set_metric, offsetof(struct read_options, metric), "The same as --metric alloc", .alias = "bytes"},
    {"ticks", NULL, set_metric, offsetof(struct read_options, metric), "The same as --metric ticks"},
    {0},
};

static const struct family family = {"Reading GHC's reports", .aliases = aliases};

const struct format format_ghc = {
    .name = "ghc",
    .summary = "GHC's .prof",
    .aliases = "ghcprof",
    .is_telling = is_telling,
    .parse = parse,
    .family = &family,
};
