#include "collapse/shapes/table.h"

static bool is_delimiter_byte(char c)
{
    return !is_word(c) && c != '"';
}

void table_take_delimiter(struct table *table, struct slice after_first_heading)
{
    slice_take(&after_first_heading, "\"");
    struct slice delimiter = slice_take_while(&after_first_heading, is_delimiter_byte);
    if (slice_starts(delimiter, "\t"))
        delimiter.size = 1;
    else if (slice_trim(delimiter).size)
        delimiter = slice_trim(delimiter);
    table->delimiter = arena_copy(&table->texts, delimiter);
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

/* A quote ends the cell unless it is doubled. The buffer has room for the whole line, so cells stay where they are. */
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
    enum { SHORT_CELL = 8 }; /* most are, and then a loop beats a call */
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

static void split_delimited(struct table *table, struct slice line, size_t wanted)
{
    table->unquoted.size = 0;
    buffer_room(&table->unquoted, line.size);
    while (line.size && table->cells.count < wanted) {
        size_t indent = slice_take_while(&line, is_padding).size;
        bool is_quoted = slice_take(&line, "\"");
        struct slice cell = is_quoted ? take_quoted(table, &line) : take_plain(table, &line);
        if (is_quoted)
            take_plain(table, &line);
        if (!table->cells.count)
            table->indent = indent + slice_indent(cell);
        VEC_NEXT(table->cells) = slice_trim(cell);
    }
}

void table_split(struct table *table, struct slice line, size_t wanted)
{
    table->cells.count = 0;
    if (table->delimiter.size) {
        split_delimited(table, line, wanted);
        return;
    }
    table->indent = slice_indent(line);
    for (size_t i = 0; i < MIN(table->starts.count, wanted); i++) {
        struct slice cell = slice_first(line, i + 1 < table->starts.count ? table->starts.items[i + 1] : SIZE_MAX);
        VEC_NEXT(table->cells) = slice_trim(slice_from(cell, table->starts.items[i]));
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
        if (slice_is(table->headings.items[i], heading))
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
