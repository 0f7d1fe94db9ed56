/* Text in aligned columns, for terminals and logs. */
#pragma once

#include "core/buffer.h"

/* To make a table, set `sides` and `width` and zero the rest. Then add the cells row by row, either with columns_add(),
 * or by appending text to `cells` and calling columns_end_cell(). */
struct columns {
    const char *sides; /* a letter for each column: `l` aligns it to the left, and `r` to the right */
    struct buffer cells;
    unsigned width; /* the last column is cut to keep within this, unless it is 0 */
};

static inline void columns_end_cell(struct columns *columns)
{
    buffer_add_byte(&columns->cells, '\0');
}

/* Adds a whole cell. Control characters, which a terminal would act on, are replaced. */
void columns_add(struct columns *columns, struct slice text);

/* Appends the aligned rows to `out`, and frees the cells. */
void columns_write(struct columns *columns, struct buffer *out);
