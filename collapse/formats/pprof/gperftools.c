/* The output of gperftools' `pprof --text`, with or without --stacks:
 *
 *     Total: 280 samples
 *     Stacks:
 *
 *     15       (00000000004012c7) /home/dev/demo/demo.c:13:hash_block
 *              (00000000004013f9) /home/dev/demo/demo.c:17:main
 */
#include "collapse/formats/pprof/samples.h"
#include "collapse/syntax/prefixes.h"

struct reader {
    struct sink *sink;
    struct buffer
        next_total;  /* a Total line, which counts only if a report then starts: programs print such lines too */
    uint64_t factor; /* converts the table's values to the metric's unit; 0 before a report */
    bool has_stacks;
    uint64_t value; /* the weight of the current stack */
};

static bool is_total(struct slice line)
{
    static const char *const units[] = {" samples", " objects", " contentions", " seconds", " MB", " B", " GB", NULL};
    struct decimal total;
    return slice_take(&line, "Total: ") && decimal_parse(slice_take_word(&line), &total) &&
           starts_with_any(line, units) && slice_all(slice_trim(line), is_letter);
}

/* Whether the text starts with an address in parentheses, such as `(00000000004012c7)`. */
static bool is_frame(struct slice text)
{
    return slice_take(&text, "(") && slice_take_while(&text, is_hex).size >= 8 && slice_starts(text, ")");
}

static bool is_telling(struct slice line)
{
    struct flat_row row;
    struct slice rest = line;
    if (slice_take_while(&rest, is_digit).size && is_frame(slice_trim_left(rest)))
        return true;
    return (is_total(line) && slice_ends(line, " samples")) || (pprof_read_flat_row(line, &row) && row.is_gperftools);
}

/* Reads `(ADDRESS) FILE:LINE:NAME`. */
static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice name = line;
    slice_take_word(&name);
    struct frame_details details = {0};
    for (struct slice rest = name; slice_cut(rest, ":", NULL, &rest);) {
        struct slice file = slice_trim_left(slice_between(name.data, rest.data - 1));
        struct slice number = slice_take_while(&rest, is_digit);
        if ((number.size || slice_take(&rest, "?")) && slice_take(&rest, ":")) {
            if (!slice_is(file, "??"))
                details = (struct frame_details){.file = file, .line = file_line_number(number)};
            name = rest;
            break;
        }
    }
    name = slice_trim_left(name);
    sink_push_text(sink, slice_is(name, "??") || !name.size ? SLICE("[unknown]") : name);
    sink_describe_leaf(sink, &details);
}

static void end_stack(struct reader *reader)
{
    if (reader->has_stacks && reader->sink->stack.count)
        sink_emit_reversed(reader->sink, reader->value);
}

static bool read_stack_line(struct reader *reader, struct slice line)
{
    uint64_t value;
    bool has_value = is_digit(line.data[0]);
    if ((has_value && !slice_to_u64(slice_take_word(&line), &value)) || !is_frame(line = slice_trim_left(line)))
        return false;
    if (has_value) {
        end_stack(reader);
        reader->value = value;
    }
    reader->next_total.size = 0;
    sink_push_line(reader->sink, line, read_frame);
    return true;
}

static void begin_report(struct reader *reader)
{
    struct slice text = slice_from(buffer_slice(&reader->next_total), strlen("Total: "));
    struct quantity total;
    if (!quantity_parse(text, false, &total))
        total = (struct quantity){.factor = 1};
    struct slice type = total.dimension == DIMENSION_SIZE ? SLICE("space")
                        : total.dimension                 ? SLICE("delay")
                                                          : slice_drop_word(&text);
    pprof_set_metric(reader->sink, type, total.dimension);
    reader->factor = total.factor;
}

static enum line_kind read_line(void *context, struct slice line)
{
    struct reader *reader = context;
    struct sink *sink = reader->sink;
    if (reader->has_stacks && read_stack_line(reader, line))
        return LINE_READ;
    if (is_total(line)) {
        buffer_set(&reader->next_total, line);
        return LINE_READ;
    }
    struct flat_row row;
    bool is_row = pprof_read_flat_row(line, &row);
    if (!is_row && !slice_is(line, "Stacks:"))
        return line_read_if(
            slice_starts(line, "Using local file ") ||
            (reader->has_stacks && (slice_starts(line, "Leak of ") || slice_starts(slice_trim_left(line), "@ "))));
    if (reader->next_total.size && (!is_row || row.may_be_first || !reader->factor)) {
        if (reader->factor)
            return LINE_OF_NEXT_DOCUMENT;
        begin_report(reader);
        reader->has_stacks = !is_row;
    }
    reader->next_total.size = 0;
    if (!reader->factor)
        return is_row ? LINE_DAMAGED : LINE_STRAY;
    /* The stacks' values are exact, in bytes or samples, so the rounded table after them adds nothing. */
    if (is_row && !reader->has_stacks) {
        sink_truncate(sink, 0);
        enum frame_kind kind = pprof_drop_inline_mark(&row.rest);
        sink_push(sink, pprof_row_frame(sink, row.rest, kind));
        sink_emit_signed(sink, decimal_times(row.flat.number, reader->factor), row.flat.is_negative);
    }
    return LINE_READ;
}

static void end_report(void *context)
{
    struct reader *reader = context;
    end_stack(reader);
    *reader = (struct reader){reader->sink, reader->next_total};
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink};
    documents_read_lines(sink, &reader, read_line, end_report);
    buffer_free(&reader.next_total);
}

const struct format format_gperftools_text = {
    .name = "gperftools",
    .summary = "gperftools: pprof --text, also with --stacks",
    .is_telling = is_telling,
    .parse = parse,
    .finish = pprof_expect_labels,
    .family = &pprof_family,
};
