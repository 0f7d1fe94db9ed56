#include "export/pprof_wire.h"

enum { VARINT, SIZED = 2, LONGEST_VARINT = 10 };

void wire_add_varint(struct buffer *out, uint64_t value)
{
    char *at = buffer_room(out, LONGEST_VARINT);
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    out->size = (size_t)(at - out->data);
}

void wire_add_number(struct buffer *out, unsigned field, uint64_t value)
{
    if (!value)
        return;
    wire_add_varint(out, field << 3 | VARINT);
    wire_add_varint(out, value);
}

void wire_add_bytes(struct buffer *out, unsigned field, struct slice bytes)
{
    wire_add_varint(out, field << 3 | SIZED);
    wire_add_varint(out, bytes.size);
    buffer_add(out, bytes);
}

void wire_move(struct buffer *out, unsigned field, struct buffer *content)
{
    wire_add_bytes(out, field, buffer_slice(content));
    content->size = 0;
}
