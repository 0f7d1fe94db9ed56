/* Text in aligned columns, for terminals and logs. */
#pragma once

#include "core/buffer.h"

/* Add each cell's text to `cells`, and end it with columns_end_cell(). The rest starts as zeros. */
struct columns {
    const char *sides; /* `l` or `r` for each column */
    struct buffer cells;
    unsigned width; /* the last column is cut to keep within this, unless it is 0 */
};

static inline void columns_end_cell(struct columns *columns)
{
    buffer_add_byte(&columns->cells, '\0');
}

/* Adds a whole cell. What a terminal would act on is replaced. */
void columns_add(struct columns *columns, struct slice text);

/* Writes the rows, and empties the columns. */
void columns_write(struct columns *columns, struct buffer *out);
