#include "export/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

enum { PIECE_SIZE = 128 << 10, WITH_GZIP_HEADER = 16, MEMORY_LEVEL = 8 };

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
