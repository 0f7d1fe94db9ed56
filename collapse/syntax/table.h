/* Splits the rows of a table into cells. Either a delimiter separates the cells, which may be quoted as in CSV, or they
 * lie in fixed columns that a row of dashes marks out. */
#pragma once

#include "core/arena.h"
#include "core/buffer.h"

enum { MAX_COLUMNS = 4096 };

/* A longer line is never taken for a header, so that it need not be searched for headings. */
enum { MAX_HEADER_SIZE = 64 << 10 };

/* Start with all zeros, and then call table_set_delimiter() or table_set_columns(). */
struct table {
    struct slice delimiter;
    VEC(size_t) starts; /* the offset at which each fixed column starts */
    VEC(struct slice) headings;
    struct arena texts;
    size_t indented_column; /* the column whose indent shows a row's depth in a tree */

    /* The cells of the row that was last split. They are valid until the next split, and only while its line is. */
    VEC(struct slice) cells;
    size_t indent; /* the number of blanks before the indented column's text, inside or outside its quotes */
    struct buffer unquoted;
};

/* Headings are compared without regard to case, which people change in spreadsheets. */
bool heading_is(struct slice heading, const char *name);
bool heading_starts(struct slice heading, const char *prefix);
bool heading_ends(struct slice heading, const char *suffix);
bool heading_holds(struct slice heading, const char *part);

/* Whether a line has this heading as a whole cell. If so, `delimiter` is set to the text between that cell and its
 * neighbour. */
bool table_find_heading(struct slice line, const char *heading, struct slice *delimiter);

/* Sets the delimiter from the text that table_find_heading() found. The table keeps its own copy. */
void table_set_delimiter(struct table *table, struct slice delimiter);

/* Whether a line has only delimiters and quotes, as a spreadsheet saves an empty row. */
bool table_is_empty_row(struct slice line);

/* Whether a cell says that it has no value, as `n/a` does. */
bool table_is_unavailable(struct slice cell);

/* Whether a line is a row of dashes, such as `-----  ---`. */
static inline bool table_is_rule(struct slice line)
{
    return slice_starts(line, "--") && slice_ends(line, "-");
}

/* Gives the table fixed columns, one for each run of dashes in `rule`. */
void table_set_columns(struct table *table, struct slice rule);

/* Puts the line's first `wanted` cells, trimmed, in `table->cells`. If the columns are fixed and the line's text runs
 * across a border between them, it gets no cells. */
void table_split(struct table *table, struct slice line, size_t wanted);

/* Returns a cell of the row that was last split, or an empty slice if the row has no such cell. */
static inline struct slice table_cell(const struct table *table, size_t column)
{
    return column < table->cells.count ? table->cells.items[column] : SLICE("");
}

/* Splits a line into headings. Where the headings are wrapped, call this for each line, and the parts are joined. */
void table_add_headings(struct table *table, struct slice line);

/* Returns the index of the column with this heading, or SIZE_MAX if there is none. */
size_t table_column(const struct table *table, const char *heading);

void table_free(struct table *table);
