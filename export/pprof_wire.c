#include "export/pprof_wire.h"

#define ZLIB_CONST
#include <zlib.h>

enum { VARINT, SIZED = 2, LONGEST_VARINT = 10 };
enum { PIECE_SIZE = 128 << 10, WITH_GZIP_HEADER = 16, MEMORY_LEVEL = 8 };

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

struct gzip {
    z_stream stream;
    struct output *output;
};

struct gzip *gzip_begin(struct output *output)
{
    struct gzip *gzip = alloc_zeroed(1, sizeof *gzip);
    gzip->output = output;
    if (deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    return gzip;
}

static void compress_piece(struct gzip *gzip, struct slice piece, int flush)
{
    z_stream *stream = &gzip->stream;
    stream->next_in = (const Bytef *)piece.data;
    stream->avail_in = (uInt)piece.size;
    do {
        stream->next_out = (Bytef *)buffer_room(&gzip->output->text, PIECE_SIZE);
        stream->avail_out = PIECE_SIZE;
        deflate(stream, flush);
        gzip->output->text.size += PIECE_SIZE - stream->avail_out;
        output_drain(gzip->output);
    } while (!stream->avail_out);
}

void gzip_drain(struct gzip *gzip, struct buffer *bytes)
{
    if (bytes->size < PIECE_SIZE)
        return;
    for (struct slice rest = buffer_slice(bytes); rest.size; rest = slice_from(rest, PIECE_SIZE))
        compress_piece(gzip, slice_first(rest, PIECE_SIZE), Z_NO_FLUSH);
    bytes->size = 0;
}

void gzip_end(struct gzip *gzip, struct buffer *bytes)
{
    gzip_drain(gzip, bytes);
    compress_piece(gzip, buffer_slice(bytes), Z_FINISH);
    deflateEnd(&gzip->stream);
    free(gzip);
}
