#include "core/deflate.h"

#include "core/parallel.h"

#define ZLIB_CONST
#include <zlib.h>

/* Level 6 makes a tree's columns a sixth smaller, and takes four times as long. */
enum { LEVEL = 2, SEGMENT_SIZE = 160 << 10 };

/* A run of bytes that one thread deflates. Its output ends on a byte boundary, so segments can simply be joined. */
struct segment {
    size_t part;
    struct slice bytes;
    bool has_few_repeats;
    struct buffer deflated;
    uLong checksum;
};

static void deflate_segment(struct segment *segment)
{
    z_stream stream = {.next_in = (const Bytef *)segment->bytes.data, .avail_in = (uInt)segment->bytes.size};
    /* zlib clears its tables first, which for a short text would take longer than the work. */
    int memory_level = segment->bytes.size < 1000 ? 4 : 8;
    int strategy = segment->has_few_repeats ? Z_RLE : Z_DEFAULT_STRATEGY;
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, -MAX_WBITS, memory_level, strategy) != Z_OK)
        out_of_memory();
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in) + 16;
    stream.next_out = (Bytef *)buffer_room(&segment->deflated, stream.avail_out);
    deflate(&stream, Z_SYNC_FLUSH);
    segment->deflated.size = stream.total_out;
    deflateEnd(&stream);
    segment->checksum = adler32(1, (const Bytef *)segment->bytes.data, (uInt)segment->bytes.size);
}

struct deflater deflater_new(struct buffer *parts, size_t count, unsigned threads)
{
    struct deflater deflater = {parts, NEW_ARRAY(struct deflated_start, count), count, threads};
    for (size_t part = 0; part < count; part++)
        deflater.starts[part].checksum = 1;
    return deflater;
}

void deflater_free(struct deflater *deflater)
{
    for (size_t part = 0; part < deflater->count; part++)
        buffer_free(&deflater->starts[part].deflated);
    free(deflater->starts);
}

/* Tasks that run side by side: first the producer, if there is one, and then each segment. */
struct round {
    void (*produce)(void *context);
    void *context;
    VEC(struct segment) segments;
};

static void run_task(void *context, size_t index, unsigned worker)
{
    struct round *round = context;
    if (index)
        deflate_segment(&round->segments.items[index - 1]);
    else if (round->produce)
        round->produce(round->context);
}

void deflater_run_beside(struct deflater *deflater, void (*produce)(void *context), void *context)
{
    struct round round = {produce, context};
    struct buffer *taken = NEW_ARRAY(struct buffer, deflater->count);
    for (size_t part = 0; part < deflater->count; part++) {
        struct slice bytes = buffer_slice(&deflater->parts[part]);
        /* While more may come, only full segments are ready. */
        size_t ready = produce ? bytes.size - bytes.size % SEGMENT_SIZE : bytes.size;
        if (!ready)
            continue;
        taken[part] = deflater->parts[part];
        deflater->parts[part] = (struct buffer){0};
        buffer_add(&deflater->parts[part], slice_from(bytes, ready));
        for (size_t at = 0; at < ready; at += SEGMENT_SIZE)
            VEC_NEXT(round.segments) = (struct segment){part, slice_first(slice_from(bytes, at), SEGMENT_SIZE),
                                                        deflater->starts[part].has_few_repeats};
    }
    parallel_run(run_task, &round, 1 + round.segments.count, deflater->threads);

    VEC_EACH(segment, round.segments) {
        struct deflated_start *start = &deflater->starts[segment->part];
        buffer_add(&start->deflated, buffer_slice(&segment->deflated));
        start->size += segment->bytes.size;
        start->checksum = (uint32_t)adler32_combine(start->checksum, segment->checksum, (z_off_t)segment->bytes.size);
        buffer_free(&segment->deflated);
    }
    for (size_t part = 0; part < deflater->count; part++)
        buffer_free(&taken[part]);
    free(taken);
    free(round.segments.items);
}

void deflater_finish(struct deflater *deflater, struct buffer *out)
{
    deflater_run_beside(deflater, NULL, NULL);
    uLong checksum = 1;
    buffer_add(out, SLICE("\x78\x5e")); /* zlib's header, for a 32 KiB window and a fast level */
    for (size_t part = 0; part < deflater->count; part++) {
        struct deflated_start *start = &deflater->starts[part];
        buffer_add(out, buffer_slice(&start->deflated));
        checksum = adler32_combine(checksum, start->checksum, (z_off_t)start->size);
        buffer_free(&start->deflated);
    }
    buffer_add(out, SLICE("\x03\x00")); /* an empty last block */
    for (int shift = 24; shift >= 0; shift -= 8)
        buffer_add_byte(out, (char)(checksum >> shift));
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
