/* Writing XML. All text from outside the program goes through here. */
#pragma once

#include "core/buffer.h"

struct xml {
    struct buffer *out;
    bool is_ascii; /* other characters are written as references */
    bool indents;
    unsigned depth;
};

/* Escaped, for content or a quoted value. What XML cannot hold becomes U+FFFD. */
void xml_text(struct xml *xml, struct slice text);

void xml_attribute(struct xml *xml, const char *name, struct slice value);

/* Starts a line with markup that the program wrote. `nesting` is 1 if the line opens an element, -1 if it closes one.
 */
PRINTF_LIKE(3) void xml_line(struct xml *xml, int nesting, const char *format, ...);

/* A length in pixels, to a hundredth at most. */
void xml_length(struct xml *xml, double pixels);
void xml_length_attribute(struct xml *xml, const char *name, double pixels);
