#include "collapse/decoders.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

enum { MAX_LAYERS = 4 };

static size_t fill_plain(struct source *source, char *out, size_t room)
{
    return source_read(source->inner, out, room);
}

struct gzip {
    z_stream stream;
    bool in_member;
};

static size_t fill_gzip(struct source *source, char *out, size_t room)
{
    struct gzip *gzip = source->state;
    z_stream *stream = &gzip->stream;
    stream->next_out = (Bytef *)out;
    stream->avail_out = (uInt)MIN(room, UINT_MAX);
    while (stream->next_out == (Bytef *)out) {
        struct slice input = source_peek(source->inner, 1);
        if (!input.size && !gzip->in_member)
            return 0;
        stream->next_in = (const Bytef *)input.data;
        stream->avail_in = (uInt)input.size;
        int status = inflate(stream, Z_NO_FLUSH);
        source_skip(source->inner, input.size - stream->avail_in);
        gzip->in_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status == Z_MEM_ERROR)
            out_of_memory();
        else if (status == Z_BUF_ERROR)
            return source_fail(source, "the gzip stream is cut off after %lu bytes", stream->total_in);
        else if (status != Z_OK)
            return source_fail(source, "the gzip stream is damaged near byte %lu: %s", stream->total_in, stream->msg);
    }
    return (size_t)((char *)stream->next_out - out);
}

static void close_gzip(struct source *source)
{
    inflateEnd(source->state);
    free(source->state);
}

static void open_gzip(struct source *source)
{
    struct gzip *gzip = source->state = NEW(struct gzip);
    if (inflateInit2(&gzip->stream, MAX_WBITS + 16) != Z_OK)
        out_of_memory();
    source->fill = fill_gzip;
    source->close = close_gzip;
}

struct zstd {
    ZSTD_DStream *stream;
    size_t taken;
    bool in_frame;
};

static size_t fill_zstd(struct source *source, char *out, size_t room)
{
    struct zstd *zstd = source->state;
    ZSTD_outBuffer output = {out, room, 0};
    while (!output.pos) {
        struct slice peeked = source_peek(source->inner, 1);
        if (!peeked.size && !zstd->in_frame)
            return 0;
        ZSTD_inBuffer input = {peeked.data, peeked.size, 0};
        size_t status = ZSTD_decompressStream(zstd->stream, &output, &input);
        source_skip(source->inner, input.pos);
        zstd->taken += input.pos;
        zstd->in_frame = status != 0;
        if (ZSTD_isError(status))
            return source_fail(source, "the zstd stream cannot be read near byte %zu: %s", zstd->taken,
                               ZSTD_getErrorName(status));
        if (!peeked.size && !output.pos && zstd->in_frame)
            return source_fail(source, "the zstd stream is cut off after %zu bytes", zstd->taken);
    }
    return output.pos;
}

static void close_zstd(struct source *source)
{
    struct zstd *zstd = source->state;
    ZSTD_freeDStream(zstd->stream);
    free(zstd);
}

static void open_zstd(struct source *source)
{
    struct zstd *zstd = source->state = NEW(struct zstd);
    zstd->stream = allocated(ZSTD_createDStream());
    source->fill = fill_zstd;
    source->close = close_zstd;
}

struct utf16 {
    iconv_t converter;
    size_t taken;
    char text[16 << 10]; /* a caller's room may be too small for a whole character */
    struct slice left;
};

static size_t fill_utf16(struct source *source, char *out, size_t room)
{
    struct utf16 *utf16 = source->state;
    if (!utf16->left.size) {
        struct slice input = source_peek(source->inner, 4);
        char *from = (char *)input.data, *to = utf16->text;
        size_t from_left = input.size, to_left = sizeof utf16->text;
        iconv(utf16->converter, &from, &from_left, &to, &to_left);
        source_skip(source->inner, input.size - from_left);
        utf16->taken += input.size - from_left;
        utf16->left = slice_between(utf16->text, to);
        if (input.size && !utf16->left.size)
            return source_fail(source, "the UTF-16 text is broken at byte %zu", utf16->taken + 2);
    }
    struct slice part = slice_first(utf16->left, room);
    memcpy(out, part.data, part.size);
    utf16->left = slice_from(utf16->left, part.size);
    return part.size;
}

static void close_utf16(struct source *source)
{
    struct utf16 *utf16 = source->state;
    iconv_close(utf16->converter);
    free(utf16);
}

static void open_utf16(struct source *source, const char *charset)
{
    iconv_t converter = iconv_open("UTF-8", charset);
    if ((intptr_t)converter == -1) {
        source_fail(source, "cannot convert %s: %s", charset, strerror(errno));
        source->ended = true;
        return;
    }
    struct utf16 *utf16 = source->state = NEW(struct utf16);
    utf16->converter = converter;
    source->fill = fill_utf16;
    source->close = close_utf16;
}

static void open_utf16le(struct source *source)
{
    open_utf16(source, "UTF-16LE");
}

static void open_utf16be(struct source *source)
{
    open_utf16(source, "UTF-16BE");
}

static const struct decoder {
    const char *magic;
    bool is_mark; /* the magic number is no part of what follows */
    void (*open)(struct source *source);
} decoders[] = {
    {"\x1f\x8b", false, open_gzip},         {"\x28\xb5\x2f\xfd", false, open_zstd},
    {"\x50\x2a\x4d\x18", false, open_zstd}, /* pzstd opens with a skippable frame */
    {"\xef\xbb\xbf", true, NULL},           {"\xff\xfe", true, open_utf16le},
    {"\xfe\xff", true, open_utf16be},
};

static const struct decoder *decoder_for(struct source *source)
{
    struct slice head = source_peek(source, 4);
    for (size_t i = 0; i < COUNT_OF(decoders); i++)
        if (slice_starts(head, decoders[i].magic))
            return &decoders[i];
    return NULL;
}

struct source *decoders_apply(struct source *source)
{
    size_t layers = 0;
    for (const struct decoder *decoder; (decoder = decoder_for(source));) {
        struct source *inner = source;
        source = NEW(struct source);
        *source = (struct source){.name = inner->name, .inner = inner, .fill = fill_plain, .fd = -1};
        if (++layers > MAX_LAYERS) {
            source_fail(source, "it is compressed or encoded more than %d times over", MAX_LAYERS);
            source->ended = true;
            break;
        }
        if (decoder->is_mark)
            source_skip(inner, strlen(decoder->magic));
        if (decoder->open)
            decoder->open(source);
    }
    return source;
}
