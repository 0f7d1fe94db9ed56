#include "export/columns.h"

#include "core/utf8.h"

void columns_add(struct columns *columns, struct slice text)
{
    utf8_add_printable(&columns->cells, text);
    columns_end_cell(columns);
}

static size_t width_of(struct slice text)
{
    size_t width = 0;
    for (; text.size; width++)
        utf8_take(&text);
    return width;
}

void columns_write(struct columns *columns, struct buffer *out)
{
    size_t count = strlen(columns->sides), *widths = NEW_ARRAY(size_t, count);
    struct slice rest = buffer_slice(&columns->cells);
    for (size_t cell = 0; rest.size; cell++) {
        size_t width = width_of(slice_take_until(&rest, '\0'));
        widths[cell % count] = MAX(widths[cell % count], width);
    }
    rest = buffer_slice(&columns->cells);
    for (size_t column = 0; rest.size; column = (column + 1) % count) {
        struct slice cell = slice_take_until(&rest, '\0');
        int padding = (int)(widths[column] - width_of(cell));
        bool is_right = columns->sides[column] == 'r';
        buffer_printf(out, "%*s", is_right ? padding : 0, "");
        buffer_add(out, cell);
        if (column + 1 < count)
            buffer_printf(out, "%*s  ", is_right ? 0 : padding, "");
        else
            buffer_add_byte(out, '\n');
    }
    free(widths);
    buffer_free(&columns->cells);
}
