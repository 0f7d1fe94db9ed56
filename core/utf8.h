/* Reading bytes of unknown origin as UTF-8. */
#pragma once

#include "core/buffer.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* Takes one character from text that is not empty. A malformed run gives U+FFFD, as in a browser's TextDecoder. */
uint32_t utf8_take(struct slice *text);

void utf8_add(struct buffer *out, uint32_t character);

/* Adds text with its control characters and malformed bytes spelled as \xNN, so that no terminal acts on it. */
void utf8_add_printable(struct buffer *out, struct slice text);

/* The columns that a character fills on a terminal, whatever the user's locale; -1 if it cannot be printed. */
int utf8_columns(uint32_t character);
