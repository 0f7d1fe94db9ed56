#include "core/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(struct buffer *out, struct slice bytes)
{
    size_t size = (bytes.size + 2) / 3 * 4, padding = (3 - bytes.size % 3) % 3;
    char *next = buffer_room(out, size);
    for (size_t at = 0; at < bytes.size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (unsigned char)slice_at(bytes, at + i);
        for (int shift = 18; shift >= 0; shift -= 6)
            *next++ = digits[group >> shift & 63];
    }
    memset(next - padding, '=', padding);
    out->size += size;
}

bool base64_decode(struct buffer *out, struct slice text)
{
    unsigned char values[256] = {0}; /* from 1 */
    for (unsigned char i = 0; i < 64; i++)
        values[(unsigned char)digits[i]] = i + 1;
    uint32_t bits = 0, bit_count = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint32_t value = values[(unsigned char)text.data[at]];
        if (!value && !is_one_of(text.data[at], "= \t\r\n"))
            return false;
        if (!value)
            continue;
        bits = bits << 6 | (value - 1);
        if ((bit_count += 6) >= 8)
            buffer_add_byte(out, (char)(bits >> (bit_count -= 8)));
    }
    return true;
}
