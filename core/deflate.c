#include "core/deflate.h"

#include "core/parallel.h"

#define ZLIB_CONST
#include <zlib.h>

/* Level 6 makes a tree's columns a sixth smaller, and takes four times as long. */
enum { LEVEL = 2, SEGMENT_SIZE = 160 << 10 };

/* Segments end on a byte boundary, so they can be joined. */
struct segment {
    struct slice bytes;
    struct buffer deflated;
    uLong checksum;
};

static void deflate_segment(void *context, size_t index, unsigned worker)
{
    struct segment *segment = (struct segment *)context + index;
    z_stream stream = {.next_in = (const Bytef *)segment->bytes.data, .avail_in = (uInt)segment->bytes.size};
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in) + 16;
    stream.next_out = (Bytef *)buffer_room(&segment->deflated, stream.avail_out);
    deflate(&stream, Z_SYNC_FLUSH);
    segment->deflated.size = stream.total_out;
    deflateEnd(&stream);
    segment->checksum = adler32(1, (const Bytef *)segment->bytes.data, (uInt)segment->bytes.size);
}

void deflate_parts(const struct slice *parts, size_t count, unsigned threads, struct buffer *out)
{
    VEC(struct segment) segments = {0};
    for (size_t i = 0; i < count; i++)
        for (struct slice rest = parts[i]; rest.size; rest = slice_from(rest, SEGMENT_SIZE))
            VEC_NEXT(segments) = (struct segment){slice_first(rest, SEGMENT_SIZE)};
    parallel_run(deflate_segment, segments.items, segments.count, threads);

    uLong checksum = 1;
    buffer_add(out, SLICE("\x78\x5e"));
    VEC_EACH(segment, segments) {
        buffer_add(out, buffer_slice(&segment->deflated));
        checksum = adler32_combine(checksum, segment->checksum, (z_off_t)segment->bytes.size);
        buffer_free(&segment->deflated);
    }
    buffer_add(out, SLICE("\x03\x00")); /* an empty last block */
    for (int shift = 24; shift >= 0; shift -= 8)
        buffer_add_byte(out, (char)(checksum >> shift));
    free(segments.items);
}

bool inflate_whole(struct slice deflated, size_t limit, struct buffer *out)
{
    z_stream stream = {.next_in = (const Bytef *)deflated.data, .avail_in = (uInt)deflated.size};
    int status = inflateInit(&stream);
    while (status == Z_OK && out->size <= limit) {
        stream.next_out = (Bytef *)buffer_room(out, SEGMENT_SIZE);
        stream.avail_out = SEGMENT_SIZE;
        status = inflate(&stream, Z_NO_FLUSH);
        out->size += SEGMENT_SIZE - stream.avail_out;
    }
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR)
        out_of_memory();
    return status == Z_STREAM_END && out->size <= limit;
}
