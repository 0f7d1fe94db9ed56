#include "collapse/formats/oprofile/row.h"

enum { LINE_WIDTH = 28, NAME_WIDTH = 25 };

bool oprofile_read_heading(struct slice line, struct columns *columns)
{
    line = slice_trim_left(line);
    bool is_summary = slice_starts(line, "samples|") && slice_ends(line, "%|");
    if (!is_summary &&
        !((slice_starts(line, "samples ") || slice_starts(line, "vma ")) && slice_ends(line, "symbol name")))
        return false;
    *columns = (struct columns){
        .is_summary = is_summary,
        .has_address = slice_starts(line, "vma "),
        .has_cumulative_count = slice_holds(line, "cum. samples"),
        .has_cumulative_percent = slice_holds(line, "cum. %"),
        .has_difference = slice_holds(line, "diff %"),
        .has_line = slice_holds(line, "linenr info"),
        .has_image = slice_holds(line, "image name"),
        .has_application = slice_holds(line, "app name"),
    };
    while (slice_cut(line, "samples", NULL, &line))
        columns->groups++;
    columns->groups /= columns->has_cumulative_count ? 2 : 1;
    return true;
}

static bool is_percent_byte(char c)
{
    return is_digit(c) || c == '.' || c == ',' || c == 'e' || c == '-';
}

/* Matches a percentage as opreport prints it: `36.9364`, `9.9e-04` or `0`. */
static bool is_percent(struct slice word)
{
    if (word.size != 6 && word.size != 7)
        return slice_is(word, "0");
    return is_digit(word.data[0]) && slice_all(word, is_percent_byte) && !slice_all(word, is_digit);
}

/* Takes a field that is padded to `width`. One that is too long for that is followed by a single space. */
static struct slice take_field(struct slice *rest, size_t width)
{
    const char *space = slice_find_byte(*rest, ' ');
    struct slice after = slice_between(space ? space : slice_end(*rest), slice_end(*rest));
    const char *end = slice_starts(after, " (tgid:") ? slice_find_byte(after, ')') : NULL;
    if (!end)
        end = slice_find_byte(slice_from(*rest, width - 1), ' ');
    else
        end++;
    struct slice field = slice_between(rest->data, end ? end : slice_end(*rest));
    *rest = slice_trim_left(slice_from(*rest, field.size));
    return slice_trim_right(field);
}

static bool is_location(struct slice field)
{
    return slice_is(field, "(no location information)") ||
           (slice_drop_while(&field, is_digit).size && slice_last(field) == ':');
}

/* Takes the name of an image or application, if one comes next. It is told from a symbol by the padding after it, since
 * no symbol holds two blanks in a row. */
static bool take_padded_name(struct slice *rest)
{
    struct slice after = *rest, field = take_field(&after, NAME_WIDTH);
    bool is_name =
        after.size && (after.data - slice_end(field) > 1 || slice_starts(field, "/") || slice_holds(field, "(tgid:"));
    if (is_name)
        *rest = after;
    return is_name;
}

bool oprofile_guess_columns(struct slice line, struct columns *columns)
{
    struct slice rest = line, first = slice_take_word(&rest), after = rest;
    bool has_address =
        (first.size == 8 || first.size == 16) && slice_all(first, is_hex) && !is_percent(slice_take_word(&after));
    *columns =
        (struct columns){.has_address = has_address,
                         .is_summary = slice_end(first) - line.data == SUMMARY_COUNT_WIDTH && slice_indent(line) != 2};
    for (rest = has_address ? rest : line;; columns->groups++) {
        after = rest;
        struct slice count = slice_take_word(&after), percent = slice_take_word(&after);
        bool is_cumulative = slice_equal(count, percent) && !slice_is(count, "0");
        if (is_cumulative || columns->has_cumulative_count)
            percent = slice_take_word(&after);
        if (!slice_all(count, is_digit) || !is_percent(percent))
            break;
        if (is_cumulative || columns->has_cumulative_count) {
            columns->has_cumulative_count = columns->has_cumulative_percent = true;
            slice_take_word(&after);
        }
        rest = after;
    }
    after = rest = slice_trim_left(rest);
    if (!columns->is_summary) {
        columns->has_line = is_location(take_field(&after, LINE_WIDTH)) && after.size;
        rest = columns->has_line ? after : rest;
        columns->has_image = take_padded_name(&rest);
        columns->has_application = columns->has_image && take_padded_name(&rest);
    }
    return columns->groups && rest.size;
}

bool oprofile_read_row(struct slice line, const struct columns *columns, size_t group, struct row *row)
{
    enum { LEAST_NUMBERS_WIDTH = 15 };
    const char *start = line.data;
    *row = (struct row){0};
    if (columns->has_address && !slice_all(slice_take_word(&line), is_hex))
        return false;
    for (size_t i = 0; i < columns->groups; i++) {
        uint64_t count;
        if (!slice_to_u64(slice_take_word(&line), &count))
            return false;
        if (i == group || group == SIZE_MAX)
            row->count += count;
        if (columns->has_cumulative_count)
            slice_take_word(&line);
        struct slice percent = slice_take_word(&line);
        if (!is_percent(percent) || line.data - start < LEAST_NUMBERS_WIDTH)
            return false;
        struct decimal share;
        if (!i && decimal_parse(percent, &share))
            row->percent = decimal_to_double(share);
        row->has_fraction |= percent.size > 1;
        if (columns->has_cumulative_percent)
            slice_take_word(&line);
        if (columns->has_difference)
            row->is_only_in_first |= slice_is(slice_take_word(&line), "---");
    }
    row->rest = slice_trim_left(line);
    return true;
}

struct place oprofile_read_place(struct slice rest, const struct columns *columns)
{
    struct place place = {0};
    struct frame_details source = {0};
    if (columns->has_line && file_line_parse(take_field(&rest, LINE_WIDTH), &source))
        place = (struct place){.file = source.file, .line = source.line};
    if (columns->has_image)
        place.image = take_field(&rest, NAME_WIDTH);
    if (columns->has_application)
        place.application = take_field(&rest, NAME_WIDTH);
    if (!columns->has_image) /* opreport omits the image column only when each image is its application */
        place.image = place.application;
    place.symbol = rest;
    return place;
}
