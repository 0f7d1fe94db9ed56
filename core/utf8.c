#include "core/utf8.h"

#include <locale.h>
#include <wchar.h>

uint32_t utf8_take(struct slice *text)
{
    uint32_t lead = (unsigned char)text->data[0];
    *text = slice_from(*text, 1);
    if (lead < 0x80)
        return lead;
    if (lead < 0xC2 || lead > 0xF4)
        return REPLACEMENT_CHARACTER;
    unsigned more = 1U + (lead >= 0xE0) + (lead >= 0xF0);
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    uint32_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint32_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    uint32_t character = lead & (0x3FU >> more);
    for (; more; more--, low = 0x80, high = 0xBF) {
        uint32_t next = (unsigned char)slice_at(*text, 0);
        if (next < low || next > high)
            return REPLACEMENT_CHARACTER;
        character = character << 6 | (next & 0x3F);
        *text = slice_from(*text, 1);
    }
    return character;
}

void utf8_add(struct buffer *out, uint32_t character)
{
    static const uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned more = 0U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buffer_add_byte(out, (char)(leads[more] | character >> 6 * more));
    while (more--)
        buffer_add_byte(out, (char)(0x80 | (character >> 6 * more & 0x3F)));
}

void utf8_add_printable(struct buffer *out, struct slice text)
{
    while (text.size) {
        const char *start = text.data;
        uint32_t c = utf8_take(&text);
        if (c >= 0x20 && (c < 0x7F || c >= 0xA0) && c != REPLACEMENT_CHARACTER)
            buffer_add(out, slice_between(start, text.data));
        else
            while (start < text.data)
                buffer_printf(out, "\\x%02x", (unsigned char)*start++);
    }
}

int utf8_columns(uint32_t character)
{
    if (character >= ' ' && character < 0x7f)
        return 1;
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), previous = uselocale(utf8);
    int columns = wcwidth((wchar_t)character);
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
    return columns;
}
