/* Rows of cells: delimited, with or without quotes, or in columns that a row of dashes marks out. */
#pragma once

#include "core/arena.h"
#include "core/buffer.h"

enum { MAX_COLUMNS = 4096 };

/* All zeros, and then a delimiter or a call of table_set_columns(). */
struct table {
    struct slice delimiter;
    VEC(size_t) starts; /* of fixed columns */
    VEC(struct slice) headings;
    struct arena texts;
    size_t indented_column; /* the one whose indent shows the depth in a tree */

    /* Of the row last split. They last as long as its line, or until the next split. */
    VEC(struct slice) cells;
    size_t indent; /* the blanks before the indented column's text, in or out of its quotes */
    struct buffer unquoted;
};

/* Headings are compared without regard to case, which people change in spreadsheets. */
bool heading_is(struct slice heading, const char *name);
bool heading_starts(struct slice heading, const char *prefix);
bool heading_ends(struct slice heading, const char *suffix);
bool heading_holds(struct slice heading, const char *part);

/* Whether a line has this heading as a whole cell. If so, `delimiter` is what sets it apart from its neighbour. */
bool table_find_heading(struct slice line, const char *heading, struct slice *delimiter);

/* The table keeps a copy. */
void table_set_delimiter(struct table *table, struct slice delimiter);

/* Whether a line has only delimiters and quotes, as a spreadsheet saves an empty row. */
bool table_is_empty_row(struct slice line);

/* Whether a cell says that it has no value, as `n/a` does. */
bool table_is_unavailable(struct slice cell);

static inline bool table_is_rule(struct slice line)
{
    return slice_starts(line, "--") && slice_ends(line, "-");
}

void table_set_columns(struct table *table, struct slice rule);

/* Splits off the first `wanted` cells, trimmed. A line whose text runs across fixed columns has none. */
void table_split(struct table *table, struct slice line, size_t wanted);

/* Empty if the row has no such cell. */
static inline struct slice table_cell(const struct table *table, size_t column)
{
    return column < table->cells.count ? table->cells.items[column] : SLICE("");
}

/* Adds a line to the headings. One that is wrapped takes several. */
void table_add_headings(struct table *table, struct slice line);

/* SIZE_MAX if there is none. */
size_t table_column(const struct table *table, const char *heading);

void table_free(struct table *table);
