#include "collapse/io/decoders.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <limits.h>
#include <lzma.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

enum { MAX_LAYERS = 4, MAX_XZ_MEMORY = 128 << 20 };

static size_t fill_plain(struct source *source, char *out, size_t room)
{
    return source_read(source->inner, out, room);
}

struct gzip {
    z_stream stream;
    bool in_member;
};

static bool is_zero(char c)
{
    return !c;
}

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
        /* Tapes and block devices pad a file with zeros, and gzip itself accepts that. */
        if (!gzip->in_member && is_zero(input.data[0])) {
            source_skip(source->inner, slice_take_while(&input, is_zero).size);
            continue;
        }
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

struct xz {
    lzma_stream stream;
    bool has_ended;
};

static size_t fill_xz(struct source *source, char *out, size_t room)
{
    struct xz *xz = source->state;
    lzma_stream *stream = &xz->stream;
    stream->next_out = (uint8_t *)out;
    stream->avail_out = room;
    while (stream->avail_out == room && !xz->has_ended) {
        struct slice input = source_peek(source->inner, 1);
        stream->next_in = (const uint8_t *)input.data;
        stream->avail_in = input.size;
        lzma_ret status = lzma_code(stream, input.size ? LZMA_RUN : LZMA_FINISH);
        source_skip(source->inner, input.size - stream->avail_in);
        if (status == LZMA_STREAM_END)
            xz->has_ended = true;
        else if (status == LZMA_MEM_ERROR)
            out_of_memory();
        else if (status == LZMA_MEMLIMIT_ERROR)
            return source_fail(source,
                               "the xz stream needs more than the limit of %d MiB; unpack it with `xz -dc FILE`",
                               MAX_XZ_MEMORY >> 20);
        else if (status == LZMA_BUF_ERROR)
            return source_fail(source, "the xz stream is cut off after %" PRIu64 " bytes", stream->total_in);
        else if (status != LZMA_OK)
            return source_fail(source, "the xz stream is damaged near byte %" PRIu64, stream->total_in);
    }
    return room - stream->avail_out;
}

static void close_xz(struct source *source)
{
    struct xz *xz = source->state;
    lzma_end(&xz->stream);
    free(xz);
}

static void open_xz(struct source *source)
{
    struct xz *xz = source->state = NEW(struct xz);
    if (lzma_stream_decoder(&xz->stream, MAX_XZ_MEMORY, LZMA_CONCATENATED) != LZMA_OK)
        out_of_memory();
    source->fill = fill_xz;
    source->close = close_xz;
}

struct utf16 {
    iconv_t converter;
    size_t taken;
    char text[16 << 10]; /* converted text waits here, since a caller may ask for less than one character */
    struct slice left;
};

/* Removes every byte order mark from the text, in place. Files that were joined have one at the start of each. */
static struct slice without_marks(char *text, const char *end)
{
    struct slice rest = slice_between(text, end), before;
    char *kept = text;
    for (; slice_cut(rest, UTF8_BYTE_ORDER_MARK, &before, &rest); kept += before.size)
        memmove(kept, before.data, before.size);
    memmove(kept, rest.data, rest.size);
    return slice_between(text, kept + rest.size);
}

static size_t fill_utf16(struct source *source, char *out, size_t room)
{
    struct utf16 *utf16 = source->state;
    while (!utf16->left.size) {
        struct slice input = source_peek(source->inner, 4);
        if (!input.size)
            return 0;
        char *from = (char *)input.data, *to = utf16->text;
        size_t from_left = input.size, to_left = sizeof utf16->text;
        iconv(utf16->converter, &from, &from_left, &to, &to_left);
        source_skip(source->inner, input.size - from_left);
        utf16->taken += input.size - from_left;
        utf16->left = without_marks(utf16->text, to);
        if (to == utf16->text)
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

#define MAGIC(bytes)                                                                                                   \
    {                                                                                                                  \
        bytes, sizeof(bytes) - 1                                                                                       \
    }

static const char is_tar[] = "this is a tar archive; unpack it with `tar -xf FILE`, and pass the profiles in it";
static const char is_zip[] = "this is a zip archive; unpack it with `unzip FILE`, and pass the profiles in it";
static const char is_bzip2[] = "this is compressed with bzip2; unpack it with `bzip2 -dc FILE`, and pass the output";
static const char is_lz4[] = "this is compressed with lz4; unpack it with `lz4 -dc FILE`, and pass the output";

static const struct decoder {
    struct slice magic;
    size_t offset; /* of the magic number */
    bool is_mark;  /* the magic number is skipped, and not passed to the decoder */
    void (*open)(struct source *source);
    const char *refusal;
} decoders[] = {
    {MAGIC("\x1f\x8b"), .open = open_gzip},
    {MAGIC("\x28\xb5\x2f\xfd"), .open = open_zstd},
    {MAGIC("\x50\x2a\x4d\x18"), .open = open_zstd}, /* pzstd opens with a skippable frame */
    {MAGIC("\3757zXZ\0"), .open = open_xz},
    {MAGIC(UTF8_BYTE_ORDER_MARK), .is_mark = true},
    {MAGIC("\xff\xfe"), .is_mark = true, .open = open_utf16le},
    {MAGIC("\xfe\xff"), .is_mark = true, .open = open_utf16be},
    {MAGIC("PK\3\4"), .refusal = is_zip},
    {MAGIC("PK\5\6"), .refusal = is_zip},  /* with no files */
    {MAGIC("PK\7\10"), .refusal = is_zip}, /* the first of several parts */
    /* Text can start with `BZh` too, so bzip2 is recognised by the magic number of its first block. */
    {MAGIC("1AY&SY"), .offset = 4, .refusal = is_bzip2},
    {MAGIC("\x17\x72\x45\x38\x50\x90"), .offset = 4, .refusal = is_bzip2}, /* with no blocks */
    {MAGIC("\x04\x22\x4d\x18"), .refusal = is_lz4},
    {MAGIC("\x02\x21\x4c\x18"), .refusal = is_lz4},         /* lz4 -l */
    {MAGIC("ustar\0"), .offset = 257, .refusal = is_tar},   /* POSIX */
    {MAGIC("ustar  \0"), .offset = 257, .refusal = is_tar}, /* GNU */
};

static const struct decoder *decoder_for(struct source *source)
{
    for (const struct decoder *decoder = decoders; decoder < decoders + COUNT_OF(decoders); decoder++) {
        struct slice head = source_peek(source, decoder->offset + decoder->magic.size);
        if (slice_equal(slice_first(slice_from(head, decoder->offset), decoder->magic.size), decoder->magic))
            return decoder;
    }
    return NULL;
}

struct source *decoders_apply(struct source *source)
{
    size_t layers = 0;
    for (const struct decoder *decoder; (decoder = decoder_for(source));) {
        struct source *inner = source;
        source = NEW(struct source);
        *source = (struct source){.name = inner->name, .inner = inner, .fill = fill_plain, .fd = -1};
        if (decoder->refusal)
            source_fail(source, "%s", decoder->refusal);
        else if (++layers > MAX_LAYERS)
            source_fail(source, "it is compressed or encoded more than %d times over", MAX_LAYERS);
        if (source->error.size) {
            source->ended = true;
            break;
        }
        if (decoder->is_mark)
            source_skip(inner, decoder->magic.size);
        if (decoder->open)
            decoder->open(source);
    }
    return source;
}
