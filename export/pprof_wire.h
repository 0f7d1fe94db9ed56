/* Writing the fields of protobuf messages, of which a pprof file is made. */
#pragma once

#include "core/buffer.h"

void wire_add_varint(struct buffer *out, uint64_t value);

/* Appends a field that holds a number. A 0 is left out, because a missing field reads as 0. */
void wire_add_number(struct buffer *out, unsigned field, uint64_t value);

/* Appends a field that holds a string, a message or a packed run of numbers. */
void wire_add_bytes(struct buffer *out, unsigned field, struct slice bytes);

/* Like wire_add_bytes(), but takes the bytes from `content`, and empties that buffer for its next use. */
void wire_move(struct buffer *out, unsigned field, struct buffer *content);
