/* The encoding of a pprof file: protobuf's fields, and the gzip stream around them. */
#pragma once

#include "core/output.h"

void wire_add_varint(struct buffer *out, uint64_t value);

/* Leaves out a 0, which is what a missing field reads as. */
void wire_add_number(struct buffer *out, unsigned field, uint64_t value);

/* A string, a message or a packed run of numbers. */
void wire_add_bytes(struct buffer *out, unsigned field, struct slice bytes);

/* The same with a buffer's content. Empties that buffer for its next use. */
void wire_move(struct buffer *out, unsigned field, struct buffer *content);

struct gzip;

struct gzip *gzip_begin(struct output *output);

/* Compresses the bytes into the output and empties their buffer, if enough have gathered. */
void gzip_drain(struct gzip *gzip, struct buffer *bytes);

/* Compresses the last bytes, and frees the stream. */
void gzip_end(struct gzip *gzip, struct buffer *bytes);
