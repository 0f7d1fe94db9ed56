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

    /* Of the row last split. They last as long as its line, or until the next split. */
    VEC(struct slice) cells;
    size_t indent; /* the blanks before the first cell's text, in or out of its quotes */
    struct buffer unquoted;
};

/* The delimiter that starts a text: all up to the next heading. The table keeps a copy. */
void table_take_delimiter(struct table *table, struct slice after_first_heading);

static inline bool table_is_rule(struct slice line)
{
    return slice_starts(line, "--") && slice_ends(line, "-");
}

void table_set_columns(struct table *table, struct slice rule);

/* Splits off the first `wanted` cells, trimmed. */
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
