#include "flamegraph/terminal.h"

#include "core/system.h"
#include "core/utf8.h"

#include <limits.h>

static struct slice variable(const char *name)
{
    const char *value = getenv(name);
    return slice_of(value ? value : "");
}

enum terminal_colors terminal_colors_wanted(void)
{
    if (variable("NO_COLOR").size || slice_is(variable("TERM"), "dumb"))
        return COLORS_NONE;
    struct slice depth = variable("COLORTERM");
    return slice_is(depth, "truecolor") || slice_is(depth, "24bit") ? COLORS_24_BIT : COLORS_256;
}

unsigned terminal_columns(int fd)
{
    enum { USUAL = 80, LEAST = 10, MOST = 100000 };
    uint64_t columns = system_terminal_width(fd);
    if (!columns && (!slice_to_u64(variable("COLUMNS"), &columns) || !columns))
        return USUAL;
    return (unsigned)MIN(MAX(columns, LEAST), MOST);
}

/* Returns the nearest colour in the 6 x 6 x 6 cube of a 256-colour terminal. An error in hue counts for more than one
 * in brightness, because rounding each channel separately turns the pale red of a small growth to olive. */
static int nearest_in_cube(int red, int green, int blue)
{
    enum { HUE_WEIGHT = 3 };
    static const int levels[] = {0, 95, 135, 175, 215, 255};
    int nearest = 0, least = INT_MAX;
    for (int i = 0; i < 6 * 6 * 6; i++) {
        int r = levels[i / 36] - red, g = levels[i / 6 % 6] - green, b = levels[i % 6] - blue;
        int error = r * r + g * g + b * b + HUE_WEIGHT * ((r - g) * (r - g) + (g - b) * (g - b) + (b - r) * (b - r));
        if (error < least) {
            least = error;
            nearest = i;
        }
    }
    return nearest;
}

void terminal_paint(struct buffer *out, enum terminal_colors colors, color background)
{
    enum { CUBE_BLACK = 16, CUBE_WHITE = 231 }; /* unlike the first 16 colours, no theme changes these */
    int red = (int)(background >> 16 & 255), green = (int)(background >> 8 & 255), blue = (int)(background & 255);
    int ink = color_is_dark(background) ? CUBE_WHITE : CUBE_BLACK;
    if (colors == COLORS_24_BIT)
        buffer_printf(out, "\033[38;5;%d;48;2;%d;%d;%dm", ink, red, green, blue);
    else if (colors == COLORS_256)
        buffer_printf(out, "\033[38;5;%d;48;5;%dm", ink, CUBE_BLACK + nearest_in_cube(red, green, blue));
}

void terminal_reset(struct buffer *out, enum terminal_colors colors)
{
    if (colors != COLORS_NONE)
        buffer_add_text(out, "\033[0m");
}

/* Whether it changes the direction of text, or joins or restyles its neighbours. */
static bool affects_neighbours(uint32_t c)
{
    return c == 0x61C || (c >= 0x200B && c <= 0x200F) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2060 && c <= 0x206F) ||
           (c >= 0xFE00 && c <= 0xFE0F) || (c >= 0x1F3FB && c <= 0x1F3FF);
}

size_t terminal_take_text(struct buffer *out, struct slice *text, size_t columns)
{
    size_t filled = 0;
    for (struct slice rest = *text; rest.size; *text = rest) {
        uint32_t c = utf8_take(&rest);
        int width = !c || affects_neighbours(c) ? -1 : utf8_columns(c);
        if (filled + (size_t)abs(width) > columns)
            break;
        utf8_add(out, width < 0 ? REPLACEMENT_CHARACTER : c);
        filled += (size_t)abs(width);
    }
    return filled;
}

void terminal_paragraph(struct buffer *out, struct slice text, size_t columns)
{
    while (text.size) {
        size_t start = out->size;
        struct slice rest = text, words;
        terminal_take_text(out, &rest, columns);
        if (rest.size &&
            slice_cut_last(slice_first(text, text.size - rest.size + 1), " ", &words, &(struct slice){0})) {
            rest = slice_from(text, words.size + 1);
            out->size = start;
            terminal_take_text(out, &words, columns);
        }
        buffer_add_byte(out, '\n');
        text = rest;
    }
}
