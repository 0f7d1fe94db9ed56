/* Writing XML. All text from outside the program goes through here. */
#pragma once

#include "core/buffer.h"

struct xml {
    struct buffer *out;
    bool is_ascii; /* other characters are written as references */
    bool indents;
    unsigned depth;
};

/* Appends escaped text, for an element's content or a quoted value. What XML cannot hold becomes U+FFFD. */
void xml_text(struct xml *xml, struct slice text);

/* Appends ` name="value"` to an open tag. Only the value is escaped. */
void xml_attribute(struct xml *xml, const char *name, struct slice value);

/* Starts a new line with markup, which is not escaped. `nesting` is 1 if the line opens an element, -1 if it closes
 * one, or else 0. */
PRINTF_LIKE(3) void xml_line(struct xml *xml, int nesting, const char *format, ...);

/* Appends a length in pixels, with at most two decimals. */
void xml_length(struct xml *xml, double pixels);
void xml_length_attribute(struct xml *xml, const char *name, double pixels);
