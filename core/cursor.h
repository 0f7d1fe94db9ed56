/* Reads binary data without going past its end, and reads and writes varints. After an overrun every read gives 0, so
 * it is enough to check `overrun` once at the end. */
#pragma once

#include "core/weight.h"

struct cursor {
    struct slice rest;
    bool overrun;
};

static inline struct slice cursor_bytes(struct cursor *cursor, uint64_t size)
{
    if (size > cursor->rest.size || cursor->overrun) {
        cursor->overrun = true;
        cursor->rest.size = 0;
        return cursor->rest;
    }
    struct slice bytes = {cursor->rest.data, size};
    cursor->rest = slice_from(cursor->rest, size);
    return bytes;
}

/* These three are in the machine's own byte order. */
#define CURSOR_READER(name, type)                                                                                      \
    static inline type name(struct cursor *cursor)                                                                     \
    {                                                                                                                  \
        type value = 0;                                                                                                \
        struct slice bytes = cursor_bytes(cursor, sizeof value);                                                       \
        if (bytes.size)                                                                                                \
            memcpy(&value, bytes.data, sizeof value);                                                                  \
        return value;                                                                                                  \
    }

CURSOR_READER(cursor_u16, uint16_t)
CURSOR_READER(cursor_u32, uint32_t)
CURSOR_READER(cursor_u64, uint64_t)

/* Unsigned LEB128. */
static inline weight_t cursor_wide_varint(struct cursor *cursor)
{
    enum { MOST_BYTES = 19 }; /* for 128 bits, at 7 to a byte */
    weight_t value = 0;
    for (size_t i = 0; i < cursor->rest.size && i < MOST_BYTES; i++) {
        unsigned char byte = (unsigned char)cursor->rest.data[i];
        value |= (weight_t)(byte & 0x7F) << 7 * i;
        if (byte < 0x80) {
            cursor->rest = slice_from(cursor->rest, i + 1);
            return value;
        }
    }
    cursor_bytes(cursor, UINT64_MAX);
    return 0;
}

static inline uint64_t cursor_varint(struct cursor *cursor)
{
    return (uint64_t)cursor_wide_varint(cursor);
}

/* Reads a varint, and returns that many of the bytes that follow. */
static inline struct slice cursor_sized(struct cursor *cursor)
{
    return cursor_bytes(cursor, cursor_varint(cursor));
}

static inline void buffer_add_varint(struct buffer *out, weight_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_add_byte(out, (char)(value | 0x80));
    buffer_add_byte(out, (char)value);
}
