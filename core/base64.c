#include "core/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static inline void encode_group(char *out, const unsigned char bytes[3])
{
    uint32_t group = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    out[0] = digits[group >> 18];
    out[1] = digits[group >> 12 & 63];
    out[2] = digits[group >> 6 & 63];
    out[3] = digits[group & 63];
}

void base64_encode(struct buffer *out, struct slice bytes)
{
    size_t size = (bytes.size + 2) / 3 * 4, left_over = bytes.size % 3, at = 0;
    char *next = buffer_room(out, size);
    for (; at + 3 <= bytes.size; at += 3, next += 4)
        encode_group(next, (const unsigned char *)bytes.data + at);
    if (left_over) {
        unsigned char last[3] = {0};
        memcpy(last, bytes.data + at, left_over);
        encode_group(next, last);
        memset(next + 1 + left_over, '=', 3 - left_over);
    }
    out->size += size;
}

bool base64_decode(struct buffer *out, struct slice text)
{
    unsigned char values[256] = {0}; /* each digit's value plus 1, or 0 for other bytes */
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
