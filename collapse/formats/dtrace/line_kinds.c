#include "collapse/formats/dtrace/line_kinds.h"

bool dtrace_is_integer(struct slice word)
{
    slice_take(&word, "-");
    return slice_all(word, is_digit);
}

bool dtrace_starts_with_integer(struct slice line)
{
    return dtrace_is_integer(slice_take_word(&line));
}

bool dtrace_is_lone_number(struct slice line)
{
    return is_digit(slice_last(line)) && dtrace_is_integer(slice_trim_left(line));
}

bool dtrace_is_aligned_value(struct slice line)
{
    return dtrace_is_lone_number(line) && is_blank(line.data[0]) && (line.size >= VALUE_END || line.data[0] == '\t');
}

bool dtrace_is_bucket(struct slice line)
{
    struct slice bound, bar;
    return is_digit(slice_last(line)) && slice_cut(line, " |", &bound, &bar) && is_digit(slice_last(bound)) &&
           is_one_of(slice_at(bar, 0), "@ ");
}

bool dtrace_is_histogram_heading(struct slice line)
{
    return slice_ends(line, "- count") && slice_holds(line, "- Distribution -");
}

static bool is_symbolic(struct slice frame)
{
    return slice_find_byte(frame, '`') || (slice_take(&frame, "0x") && slice_all(frame, is_hex));
}

static bool is_column_heading(struct slice line)
{
    return slice_ends(line, " FUNCTION:NAME") && slice_is(slice_take_word(&line), "CPU");
}

bool dtrace_is_heading(struct slice line)
{
    enum { ID_END = 10 };
    struct slice rest = line, cpu = slice_take_word(&rest), id = slice_take_word(&rest);
    return is_column_heading(line) || (dtrace_is_integer(cpu) && dtrace_is_integer(id) && slice_holds(rest, ":") &&
                                       (slice_indent(line) || line.size - rest.size == ID_END));
}

static bool is_module_byte(char c)
{
    return is_word(c) || is_one_of(c, ".-+");
}

bool dtrace_is_telling(struct slice line)
{
    struct slice rest = line;
    size_t indent = slice_take_while(&rest, is_blank).size;
    if (!indent)
        return is_column_heading(line);
    if (slice_take_while(&rest, is_module_byte).size && slice_take(&rest, "`"))
        return rest.size && !slice_holds(rest, "`") && slice_last(rest) != '\'';
    return indent == USUAL_INDENT && slice_starts(slice_from(line, indent), "0x") && !rest.size;
}

bool dtrace_is_bare_frame(struct slice line)
{
    return slice_holds(slice_take_word(&line), "`") && !slice_holds(line, "`");
}

bool dtrace_split_value(struct slice line, struct slice *keys, struct slice *value)
{
    *keys = line;
    *value = slice_drop_word(keys);
    return dtrace_is_integer(*value) && keys->size && value->data - slice_end(*keys) > 1;
}

struct dtrace_census dtrace_take_census(const struct head *head, size_t most_records)
{
    struct dtrace_census census = {.frame_indent = USUAL_INDENT};
    struct slice frame = {0}, previous = {0}, keys, value;
    uint64_t last_value = 0, number;
    size_t blank_lines = 0;
    for (struct slice text = head->text, line; text.size && census.records < most_records; previous = line) {
        line = slice_take_line(&text);
        blank_lines += !line.size;
        bool ends_record =
            frame.size &&
            ((dtrace_is_lone_number(line) && (slice_indent(line) || !slice_indent(frame))) ||
             dtrace_is_histogram_heading(line) || (slice_indent(line) && dtrace_split_value(line, &keys, &value)));
        if (ends_record) {
            census.frame_indent =
                census.records++ ? MIN(census.frame_indent, slice_indent(frame)) : slice_indent(frame);
            if (slice_to_u64(slice_drop_word(&line), &number)) {
                census.falls += number < last_value && blank_lines < 2;
                last_value = number;
            }
            frame.size = blank_lines = 0;
        } else if (line.size < 8 << 10 && !dtrace_is_lone_number(line)) {
            bool is_symbol = slice_indent(line) ? is_symbolic(slice_trim_left(line)) : dtrace_is_bare_frame(line);
            if (slice_indent(line) != USUAL_INDENT && (!is_symbol || slice_holds(line, ";")))
                continue;
            census.symbolic_frames += is_symbol;
            census.has_tabs |= line.data[0] == '\t';
            census.keyed_records += !frame.size && !blank_lines && slice_indent(previous) == KEY_INDENT;
            frame = line;
        }
    }
    census.ends_in_frames = frame.size;
    return census;
}

enum match dtrace_probe(const struct head *head)
{
    if (!slice_holds(head->text, "`") && !slice_holds(head->text, "0x") && !slice_holds(head->text, "       "))
        return MATCH_NO;
    struct dtrace_census census = dtrace_take_census(head, 3);
    if (probe_for_line(head, is_column_heading) || (census.records && census.symbolic_frames))
        return MATCH_CERTAIN;
    return census.records || (census.ends_in_frames && census.symbolic_frames > 100) ? MATCH_PLAUSIBLE : MATCH_NO;
}
