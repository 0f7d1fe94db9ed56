#include "collapse/syntax/table.h"

#include <strings.h>

bool heading_starts(struct slice heading, const char *prefix)
{
    size_t size = strlen(prefix);
    return heading.size >= size && (!size || strncasecmp(heading.data, prefix, size) == 0);
}

bool heading_is(struct slice heading, const char *name)
{
    return heading.size == strlen(name) && heading_starts(heading, name);
}

bool heading_ends(struct slice heading, const char *suffix)
{
    return heading.size >= strlen(suffix) && heading_is(slice_from(heading, heading.size - strlen(suffix)), suffix);
}

/* Finds `part` without regard to case. Returns the text from there on, which is empty if it was not found. */
static struct slice find_part(struct slice text, const char *part)
{
    while (text.size && ((text.data[0] | 0x20) != (part[0] | 0x20) || !heading_starts(text, part)))
        text = slice_from(text, 1);
    return text;
}

bool heading_holds(struct slice heading, const char *part)
{
    return find_part(heading, part).size;
}

static bool is_delimiter_byte(char c)
{
    return !is_word(c) && !is_one_of(c, "\")%"); /* a heading may end in `(ms)` or `%` */
}

/* Whether the bytes between two words look like a delimiter, and not like the punctuation of a sentence or of code. */
static bool ends_cell(struct slice gap)
{
    struct slice mark = slice_trim(gap);
    if (slice_find_byte(gap, '\t'))
        return true;
    if (!mark.size)
        return gap.size > 1;
    return !is_one_of(mark.data[0], ".(<>[]{}/-='`") && !slice_starts(gap, ": ");
}

bool table_find_heading(struct slice line, const char *heading, struct slice *delimiter)
{
    for (struct slice rest = line; (rest = find_part(rest, heading)).size; rest = slice_from(rest, 1)) {
        struct slice before = slice_between(line.data, rest.data), after = slice_from(rest, strlen(heading));
        if (slice_drop_suffix(&before, "\"") != slice_take(&after, "\""))
            continue;
        struct slice left = slice_drop_while(&before, is_delimiter_byte);
        struct slice right = slice_take_while(&after, is_delimiter_byte);
        /* A C++ name can have `::` before any word, and DTrace's heading has a colon after FUNCTION. */
        if (slice_is(left, "::") || (before.size && slice_is(right, ":") && !slice_is(left, ":")))
            continue;
        if ((!before.size || ends_cell(left)) && (right.size ? ends_cell(right) : !after.size && before.size)) {
            *delimiter = right.size ? right : left;
            return true;
        }
    }
    return false;
}

void table_set_delimiter(struct table *table, struct slice delimiter)
{
    if (slice_trim(delimiter).size)
        delimiter = slice_trim(delimiter);
    else if (slice_find_byte(delimiter, '\t'))
        delimiter = SLICE("\t");
    /* In `a,,b` the delimiter is one comma, and an unnamed column lies between the two. */
    if (is_one_of(slice_at(delimiter, 0), ",;"))
        delimiter.size = 1;
    table->delimiter = arena_copy(&table->texts, delimiter);
}

static bool is_empty_row_byte(char c)
{
    return is_one_of(c, ",;|\" \t");
}

bool table_is_empty_row(struct slice line)
{
    return slice_all(line, is_empty_row_byte);
}

bool table_is_unavailable(struct slice cell)
{
    return slice_is(cell, "-") || heading_is(cell, "n/a") || heading_is(cell, "#n/a") || heading_is(cell, "na");
}

void table_set_columns(struct table *table, struct slice rule)
{
    table->delimiter.size = 0;
    for (struct slice rest = rule, dashes; table->starts.count < MAX_COLUMNS && (dashes = slice_take_word(&rest)).size;)
        VEC_NEXT(table->starts) = (size_t)(dashes.data - rule.data);
}

static bool is_padding(char c)
{
    return c == ' ';
}

/* Takes a cell whose opening quote is already taken. Two quotes in a row stand for one. Room for the whole line was
 * reserved in `unquoted`, so adding to it never moves earlier cells. */
static struct slice take_quoted(struct table *table, struct slice *line)
{
    struct slice part = slice_take_until(line, '"');
    if (!slice_starts(*line, "\""))
        return part;
    size_t start = table->unquoted.size;
    for (buffer_add(&table->unquoted, part); slice_take(line, "\"");) {
        buffer_add_byte(&table->unquoted, '"');
        buffer_add(&table->unquoted, slice_take_until(line, '"'));
    }
    return slice_from(buffer_slice(&table->unquoted), start);
}

static inline struct slice take_plain(const struct table *table, struct slice *line)
{
    enum { SHORT_CELL = 8 }; /* most cells are this short, and then a loop is faster than memchr() */
    struct slice cell = *line;
    if (table->delimiter.size == 1) {
        for (size_t at = 0; at < MIN(cell.size, SHORT_CELL); at++) {
            if (cell.data[at] == table->delimiter.data[0]) {
                *line = slice_from(cell, at + 1);
                return slice_first(cell, at);
            }
        }
        return slice_take_until(line, table->delimiter.data[0]);
    }
    if (!slice_cut(*line, table->delimiter.data, &cell, line))
        line->size = 0;
    return cell;
}

/* Instruments' CSV does not quote a name such as `f(int, char)`. So if names are in the last column, the rest of the
 * line is taken as one name, commas and all. */
static struct slice take_unquoted(struct table *table, struct slice *line)
{
    size_t column = table->cells.count;
    if (!column || column != table->indented_column || column + 1 != table->headings.count ||
        !slice_is(table->delimiter, ","))
        return take_plain(table, line);
    struct slice name = *line;
    while (slice_last(name) == ',')
        name.size--;
    *line = slice_from(*line, line->size);
    return name;
}

static void split_delimited(struct table *table, struct slice line, size_t wanted)
{
    table->unquoted.size = 0;
    buffer_room(&table->unquoted, line.size);
    bool ends_in_empty_cell = slice_ends(line, table->delimiter.data);
    while (line.size && table->cells.count < wanted) {
        size_t indent = slice_take_while(&line, is_padding).size;
        bool is_quoted = slice_take(&line, "\"");
        struct slice cell = is_quoted ? take_quoted(table, &line) : take_unquoted(table, &line);
        if (is_quoted)
            take_plain(table, &line);
        if (table->cells.count == table->indented_column)
            table->indent = indent + slice_indent(cell);
        VEC_NEXT(table->cells) = slice_trim(cell);
    }
    if (ends_in_empty_cell && table->cells.count < wanted)
        VEC_NEXT(table->cells) = SLICE("");
}

void table_split(struct table *table, struct slice line, size_t wanted)
{
    table->cells.count = table->indent = 0;
    if (table->delimiter.size) {
        split_delimited(table, line, wanted);
        return;
    }
    for (size_t i = 0; i < MIN(table->starts.count, wanted) && table->starts.items[i] < line.size; i++) {
        if (i && line.data[table->starts.items[i] - 1] != ' ') {
            table->cells.count = 0;
            return;
        }
        struct slice cell = slice_first(line, i + 1 < table->starts.count ? table->starts.items[i + 1] : SIZE_MAX);
        cell = slice_from(cell, table->starts.items[i]);
        if (i == table->indented_column)
            table->indent = slice_indent(cell);
        VEC_NEXT(table->cells) = slice_trim(cell);
    }
}

void table_add_headings(struct table *table, struct slice line)
{
    table_split(table, line, MAX_COLUMNS);
    VEC_EXTEND(table->headings, table->cells.count);
    struct buffer joined = {0};
    for (size_t i = 0; i < table->cells.count; i++) {
        buffer_set(&joined, table->headings.items[i]);
        if (joined.size && table->cells.items[i].size)
            buffer_add_byte(&joined, ' ');
        buffer_add(&joined, table->cells.items[i]);
        table->headings.items[i] = arena_copy(&table->texts, buffer_slice(&joined));
    }
    buffer_free(&joined);
}

size_t table_column(const struct table *table, const char *heading)
{
    for (size_t i = 0; i < table->headings.count; i++)
        if (heading_is(table->headings.items[i], heading))
            return i;
    return SIZE_MAX;
}

void table_free(struct table *table)
{
    free(table->starts.items);
    free(table->headings.items);
    free(table->cells.items);
    arena_free(&table->texts);
    buffer_free(&table->unquoted);
}
