/* Accounting for the lines that a reader does not take as data. It is the same for every format. */
#include "collapse/formats/table.h"
#include "collapse/pipeline/sink_route.h"
#include "collapse/syntax/noise.h"

static struct slice last_line(const struct sink *sink)
{
    struct slice line = slice_trim_right(sink_raw_line(sink));
    slice_take(&line, UTF8_BYTE_ORDER_MARK);
    return line;
}

static bool is_binary(struct slice line)
{
    size_t at = 0;
    while (at < line.size && !line.data[at]) /* a log that was rotated in place starts with zeros */
        at++;
    while (at < line.size && (unsigned char)line.data[at] >= '\a')
        at++;
    return at < line.size;
}

/* Fails the sink if a stray line shows that binary data or another format has begun. If the line is from a stack dump
 * in the middle of a real profile, that is only noted. */
static void check_for_other_format(struct sink *sink, struct slice line)
{
    const struct input *input = sink->route->input;
    /* A name in folded text may hold any byte. */
    if (is_binary(line) && !(input->format->is_folded && is_digit(slice_last(line))))
        sink_fail(sink, "binary data begins here, in what was read as %s; pass joined files as separate inputs",
                  input->format->name);
    for (const struct format *const *entry = formats; *entry && !sink->failed; entry++) {
        const struct format *other = *entry;
        if (!other->is_telling || other->is_telling == input->format->is_telling || !other->is_telling(line))
            continue;
        if (other->is_folded)
            other = format_named(SLICE("folded"));
        /* Folded text would take any of a dump's lines that ends in a number. */
        if (other->standing <= input->format->standing || input->is_guess ||
            (input->format->is_folded && other->standing == STANDING_DUMP))
            sink_fail(sink,
                      "this line is in the %s format, but the input was read as %s; pass joined files as "
                      "separate inputs",
                      other->name, input->format->name);
        else if (other->standing == STANDING_DUMP &&
                 !(sink->route->batch->findings.formats_noted >> (entry - formats) & 1))
            sink_note(sink, "its lines in the %s format were skipped; --format %s reads those instead", other->name,
                      other->name);
        sink->route->batch->findings.formats_noted |= (uint64_t)1 << (entry - formats);
    }
}

/* Whether a stray line is really this format's data, perhaps behind a few words that a log has put in front of it. */
static bool hides_data(const struct format *format, struct slice line)
{
    enum { MOST_PREFIX_WORDS = 8 };
    for (size_t words = 0; format->is_telling && line.size && words <= MOST_PREFIX_WORDS; words++) {
        if (format->is_telling(line))
            return true;
        slice_take_word(&line);
        line = slice_from(line, 1);
    }
    return false;
}

static void count_line(struct sink *sink, struct line_tally *tally)
{
    if (!tally->count++)
        tally->first = sink_line_in_batch(sink);
}

static void count_unreadable(struct sink *sink)
{
    count_line(sink, &sink->route->batch->findings.unreadable);
    if (sink->options->strict)
        sink_fail(sink, "this line cannot be read");
}

void sink_cut_off(struct sink *sink)
{
    count_unreadable(sink);
}

void sink_damaged(struct sink *sink)
{
    if (!sink_line_is_cut(sink))
        count_line(sink, &sink->route->batch->findings.damaged);
    count_unreadable(sink);
}

void sink_pass_over(struct sink *sink)
{
    struct slice line = last_line(sink);
    bool is_debugger_frame = slice_starts(line, "#") && is_digit(slice_at(line, 1));
    sink->route->in_traceback =
        slice_starts(line, "Traceback (") || is_debugger_frame || (sink->route->in_traceback && slice_indent(line));
    /* A log may hold several kinds of dumps and exceptions. If the user chose one with --format, the others are no
     * error. */
    bool is_chosen = sink->options->format && sink->route->input->format->standing != STANDING_PROFILE;
    if (line.size && !sink->options->is_trial && !is_chosen)
        check_for_other_format(sink, line);
}

void sink_unreadable(struct sink *sink)
{
    sink_pass_over(sink);
    if (hides_data(sink->route->input->format, last_line(sink)))
        sink_damaged(sink);
    else
        count_unreadable(sink);
}

bool sink_is_in_trace(const struct sink *sink, struct slice line)
{
    return sink->route->in_traceback ? is_blank(slice_at(line, 0)) : noise_is_trace_frame(line);
}

void sink_end_trace(struct sink *sink)
{
    sink->route->in_traceback = false;
}
