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

/* Keeps both ends, since either may be what tells one name from another. */
static void add_fitted(struct buffer *out, struct slice text, size_t room)
{
    size_t width = width_of(text);
    struct slice rest = text;
    for (size_t i = 0; i < (width > room ? (room - 1) / 2 : width); i++)
        utf8_take(&rest);
    buffer_add(out, slice_between(text.data, rest.data));
    if (width <= room)
        return;
    buffer_add_text(out, "\xe2\x80\xa6");
    for (size_t i = 0; i < width - room + 1; i++)
        utf8_take(&rest);
    buffer_add(out, rest);
}

void columns_write(struct columns *columns, struct buffer *out)
{
    size_t count = strlen(columns->sides), *widths = NEW_ARRAY(size_t, count);
    struct slice rest = buffer_slice(&columns->cells);
    for (size_t cell = 0; rest.size; cell++) {
        size_t width = width_of(slice_take_until(&rest, '\0'));
        widths[cell % count] = MAX(widths[cell % count], width);
    }
    enum { LEAST_ROOM = 20 };
    size_t taken = 0;
    for (size_t column = 0; column + 1 < count; column++)
        taken += widths[column] + 2;
    size_t room = columns->width ? MAX(columns->width, taken + LEAST_ROOM) - taken : SIZE_MAX;
    rest = buffer_slice(&columns->cells);
    for (size_t column = 0; rest.size; column = (column + 1) % count) {
        struct slice cell = slice_take_until(&rest, '\0');
        int padding = (int)(widths[column] - width_of(cell));
        bool is_right = columns->sides[column] == 'r';
        buffer_printf(out, "%*s", is_right ? padding : 0, "");
        add_fitted(out, cell, column + 1 < count ? SIZE_MAX : room);
        if (column + 1 < count)
            buffer_printf(out, "%*s  ", is_right ? 0 : padding, "");
        else
            buffer_add_byte(out, '\n');
    }
    free(widths);
    buffer_free(&columns->cells);
}
