#include "export/json.h"

#include "core/utf8.h"

void json_add_string(struct buffer *out, struct slice text)
{
    buffer_add_byte(out, '"');
    while (text.size) {
        uint32_t character = utf8_take(&text);
        if (character == '"' || character == '\\')
            buffer_add_byte(out, '\\');
        /* JSON requires escapes only below a space. The other controls get one too, since a terminal would act on
         * them. */
        if (character < ' ' || (character >= 0x7f && character < 0xa0))
            buffer_printf(out, "\\u%04x", (unsigned)character);
        else
            utf8_add(out, character);
    }
    buffer_add_byte(out, '"');
}
