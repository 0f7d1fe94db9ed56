#include "flamegraph/xml.h"

#include "core/utf8.h"
#include "core/weight.h"

#include <math.h>

static bool is_plain(char c)
{
    return c >= ' ' && c < 0x7F && c != '<' && c != '>' && c != '&' && c != '"';
}

void xml_text(struct xml *xml, struct slice text)
{
    for (;;) {
        buffer_add(xml->out, slice_take_while(&text, is_plain));
        if (!text.size)
            return;
        uint32_t c = utf8_take(&text);
        bool is_space = c == '\t' || c == '\n' || c == '\r';
        /* Controls from 0x80 are replaced too: XML allows them, but HTML reads references to them as other
         * characters. */
        if ((c < ' ' && !is_space) || (c >= 0x7F && c < 0xA0) || c == 0xFFFE || c == 0xFFFF)
            c = REPLACEMENT_CHARACTER;
        if (c == '<' || c == '>' || c == '&')
            buffer_add_text(xml->out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
        else if (c < 0x80 || xml->is_ascii)
            buffer_printf(xml->out, "&#%u;", c);
        else
            utf8_add(xml->out, c);
    }
}

static void open_attribute(struct xml *xml, const char *name)
{
    buffer_add_byte(xml->out, ' ');
    buffer_add_text(xml->out, name);
    buffer_add_text(xml->out, "=\"");
}

void xml_attribute(struct xml *xml, const char *name, struct slice value)
{
    open_attribute(xml, name);
    xml_text(xml, value);
    buffer_add_byte(xml->out, '"');
}

void xml_line(struct xml *xml, int nesting, const char *format, ...)
{
    xml->depth -= nesting < 0;
    buffer_add_byte(xml->out, '\n');
    for (unsigned level = 0; xml->indents && level < xml->depth; level++)
        buffer_add_text(xml->out, "  ");
    xml->depth += nesting > 0;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(xml->out, format, arguments);
    va_end(arguments);
}

void xml_length(struct xml *xml, double pixels)
{
    if (pixels < 0)
        buffer_add_byte(xml->out, '-');
    decimal_print(xml->out, (struct decimal){(uint64_t)llround(fabs(pixels) * 100), 2});
}

void xml_length_attribute(struct xml *xml, const char *name, double pixels)
{
    open_attribute(xml, name);
    xml_length(xml, pixels);
    buffer_add_byte(xml->out, '"');
}
