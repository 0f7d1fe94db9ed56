#include "export/columns.h"

#include "core/utf8.h"

void columns_add(struct columns *columns, struct slice text)
{
    utf8_add_printable(&columns->cells, text);
    columns_end_cell(columns);
}

/* Removes characters from the text's start until they fill at least `least` columns. Returns how many they fill. */
static size_t take_columns(struct slice *text, size_t least)
{
    size_t width = 0;
    while (text->size && width < least)
        width += (size_t)abs(utf8_columns(utf8_take(text)));
    return width;
}

static size_t width_of(struct slice text)
{
    return take_columns(&text, SIZE_MAX);
}

/* Adds the text. If it is wider than `room`, an ellipsis replaces its middle. */
static void add_fitted(struct buffer *out, struct slice text, size_t room)
{
    size_t width = width_of(text);
    struct slice rest = text;
    take_columns(&rest, width > room ? (room - 1) / 2 : SIZE_MAX);
    buffer_add(out, slice_between(text.data, rest.data));
    if (width <= room)
        return;
    buffer_add_text(out, "\xe2\x80\xa6");
    take_columns(&rest, width - room + 1);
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
