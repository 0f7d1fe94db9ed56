/* Writing cells and colours to a terminal. All text from outside the program goes through here. */
#pragma once

#include "core/buffer.h"
#include "flamegraph/color.h"

enum terminal_colors { COLORS_NONE, COLORS_256, COLORS_24_BIT };

/* What NO_COLOR, TERM and COLORTERM ask for. */
enum terminal_colors terminal_colors_wanted(void);

/* The columns of the terminal at this descriptor, or else COLUMNS, or else 80. */
unsigned terminal_columns(int fd);

/* terminal_paint() sets a background, with black or white text to suit it, and terminal_reset() undoes that. Both do
 * nothing with COLORS_NONE. */
void terminal_paint(struct buffer *out, enum terminal_colors colors, color background);
void terminal_reset(struct buffer *out, enum terminal_colors colors);

/* Moves as much of the text as fits from the start of `text` to `out`, and returns the columns that it fills. A
 * character that a terminal would act on, or whose width terminals disagree about, becomes U+FFFD. */
size_t terminal_take_text(struct buffer *out, struct slice *text, size_t columns);

/* Adds whole lines, broken at spaces where that is possible. `columns` is at least 2. */
void terminal_paragraph(struct buffer *out, struct slice text, size_t columns);
