#include "collapse/formats/perf/ordering.h"

#include "collapse/formats/perf/sample.h"

#include <inttypes.h>
#include <zstd.h>

/* The file is read in chunks, and a record may be split between two. Its first part is then copied into a prefix in
 * front of the next chunk's own bytes, which so stay aligned to a page. A record is at most 64 KiB. */
enum { PREFIX_SIZE = 64 << 10, CHUNK_SIZE = 1 << 20, PAGE = 4096 };

/* A recording with no marks for rounds could fill memory. Past either of these limits, the older half of the waiting
 * records is passed on. */
enum { MOST_CHUNKS = 256, MOST_WAITING = 1 << 20 };

struct chunk {
    char *bytes;
    size_t users;
    size_t read_ahead; /* how many bytes it holds, while it waits in `ahead` */
};

struct stream {
    struct chunk *chunk;
    struct slice rest;
};

struct ordering {
    struct recording *recording;
    struct source *source;
    VEC(struct chunk *) all, spare;
    VEC(struct chunk *) ahead; /* chunks that were read in advance, in the order of the file */
    struct stream file, unpacked;
    uint64_t offset, record_offset, to_skip;
    ZSTD_DStream *zstd;
    ZSTD_inBuffer packed;
    bool may_unpack_more, has_ended;

    VEC(struct ordered_record) waiting;
    size_t given, due; /* in `waiting`, the records from `given` up to `due` are sorted and ready to be given */
    uint64_t serial, newest, round_limit;
};

struct ordering *ordering_new(struct recording *recording, struct source *source)
{
    struct ordering *ordering = NEW(struct ordering);
    *ordering = (struct ordering){recording, source, .to_skip = recording->data_start};
    ordering->file.rest = ordering->unpacked.rest = SLICE("");
    return ordering;
}

void ordering_free(struct ordering *ordering)
{
    VEC_EACH(chunk, ordering->all) {
        free((*chunk)->bytes);
        free(*chunk);
    }
    free(ordering->all.items);
    free(ordering->spare.items);
    free(ordering->ahead.items);
    free(ordering->waiting.items);
    ZSTD_freeDStream(ordering->zstd);
    free(ordering);
}

void ordering_release(struct ordering *ordering, struct chunk *chunk)
{
    if (chunk && !--chunk->users)
        VEC_NEXT(ordering->spare) = chunk;
}

static struct chunk *empty_chunk(struct ordering *ordering)
{
    if (ordering->spare.count)
        return ordering->spare.items[--ordering->spare.count];
    struct chunk *chunk = VEC_NEXT(ordering->all) = NEW(struct chunk);
    chunk->bytes = allocated(aligned_alloc(PAGE, PREFIX_SIZE + CHUNK_SIZE));
    return chunk;
}

static void move_to_chunk(struct ordering *ordering, struct stream *stream, struct chunk *chunk)
{
    chunk->users = 1;
    stream->rest.data = memcpy(chunk->bytes + PREFIX_SIZE - stream->rest.size, stream->rest.data, stream->rest.size);
    ordering_release(ordering, stream->chunk);
    stream->chunk = chunk;
}

/* Returns how many bytes can be added after the stream's. If its chunk is full, the stream first moves to a new one. */
static size_t make_room(struct ordering *ordering, struct stream *stream)
{
    size_t room =
        stream->chunk ? (size_t)(stream->chunk->bytes + PREFIX_SIZE + CHUNK_SIZE - slice_end(stream->rest)) : 0;
    if (room)
        return room;
    move_to_chunk(ordering, stream, empty_chunk(ordering));
    return CHUNK_SIZE;
}

/* Once a batch's worth is waiting, this fills only spare chunks and allocates none. So reading ahead takes no extra
 * memory when a recording has large rounds. */
void ordering_read_ahead(struct ordering *ordering, size_t bytes)
{
    size_t most = bytes / CHUNK_SIZE + 1;
    for (size_t count = 0;
         count < most && (ordering->spare.count || ordering->ahead.count < most) && !ordering->source->ended; count++) {
        struct chunk *chunk = empty_chunk(ordering);
        chunk->read_ahead = source_read(ordering->source, chunk->bytes + PREFIX_SIZE, CHUNK_SIZE);
        VEC_NEXT(ordering->ahead) = chunk;
    }
}

/* Adds bytes to the file's stream, and gives how many. */
static size_t read_more(struct ordering *ordering)
{
    struct stream *file = &ordering->file;
    size_t size;
    if (ordering->ahead.count) {
        move_to_chunk(ordering, file, ordering->ahead.items[0]);
        memmove(ordering->ahead.items, ordering->ahead.items + 1, --ordering->ahead.count * sizeof(struct chunk *));
        size = file->chunk->read_ahead;
    } else {
        size_t room = make_room(ordering, file);
        size = source_read_some(ordering->source, (char *)slice_end(file->rest), room);
    }
    file->rest.size += size;
    return size;
}

static bool fail(struct ordering *ordering, const char *cause)
{
    return source_fail(ordering->source, "offset %" PRIu64 ": %s", ordering->record_offset, cause);
}

static bool take_from_file(struct ordering *ordering, struct perf_record *record)
{
    struct stream *file = &ordering->file;
    for (bool is_damaged = false; ordering->offset < ordering->recording->data_end;) {
        size_t skipped = MIN(ordering->to_skip, file->rest.size);
        file->rest = slice_from(file->rest, skipped);
        ordering->to_skip -= skipped;
        ordering->record_offset = ordering->offset += skipped;
        if (ordering->offset >= ordering->recording->data_end)
            break;
        if (perf_take_record(&file->rest, record, &is_damaged)) {
            ordering->offset += RECORD_HEADER_SIZE + record->body.size;
            ordering->to_skip = perf_record_payload(record);
            return ordering->offset <= ordering->recording->data_end ||
                   fail(ordering, "a record runs past the end of the data");
        }
        if (is_damaged)
            return fail(ordering, "a record's header is damaged");
        if (read_more(ordering))
            continue;
        ordering->recording->was_cut_short |= file->rest.size || ordering->to_skip;
        return ordering->recording->data_end != UINT64_MAX && fail(ordering, "the file is cut off");
    }
    return false;
}

/* All compressed records are one zstd stream, and a record inside may lie across two of them. */
static bool take_unpacked(struct ordering *ordering, struct perf_record *record)
{
    struct stream *unpacked = &ordering->unpacked;
    bool is_damaged;
    while (!perf_take_record(&unpacked->rest, record, &is_damaged)) {
        if (is_damaged)
            return fail(ordering, "a compressed record's header is damaged");
        if (!ordering->may_unpack_more)
            return false;
        size_t room = make_room(ordering, unpacked);
        ZSTD_outBuffer out = {(char *)slice_end(unpacked->rest), room, 0};
        if (ZSTD_isError(ZSTD_decompressStream(ordering->zstd, &out, &ordering->packed)))
            return fail(ordering, "a compressed record is damaged");
        unpacked->rest.size += out.pos;
        ordering->may_unpack_more = ordering->packed.pos < ordering->packed.size || out.pos == room;
    }
    return true;
}

static bool take(struct ordering *ordering, struct ordered_record *next)
{
    next->chunk = NULL;
    while (!take_unpacked(ordering, &next->record)) {
        if (ordering->source->error.size || !take_from_file(ordering, &next->record))
            return false;
        if (next->record.type != RECORD_COMPRESSED && next->record.type != RECORD_COMPRESSED2) {
            next->chunk = ordering->file.chunk;
            break;
        }
        struct cursor cursor = {next->record.body};
        struct slice packed =
            next->record.type == RECORD_COMPRESSED ? cursor.rest : cursor_bytes(&cursor, cursor_u64(&cursor));
        ordering->zstd = ordering->zstd ? ordering->zstd : allocated(ZSTD_createDStream());
        ordering->packed = (ZSTD_inBuffer){packed.data, packed.size, 0};
        ordering->may_unpack_more = true;
    }
    next->chunk = next->chunk ? next->chunk : ordering->unpacked.chunk;
    next->offset = ordering->record_offset;
    return true;
}

static int compare_times(const void *left, const void *right)
{
    const struct ordered_record *a = left, *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->serial, b->serial);
}

/* Sorts the waiting records, and makes ready those up to `time`, but at least the first `least`. */
static void make_due(struct ordering *ordering, uint64_t time, size_t least)
{
    VEC_SORT(ordering->waiting, compare_times);
    ordering->due = least;
    while (ordering->due < ordering->waiting.count && ordering->waiting.items[ordering->due].time <= time)
        ordering->due++;
}

static void forget_given(struct ordering *ordering)
{
    if (!ordering->given)
        return;
    ordering->waiting.count -= ordering->given;
    memmove(ordering->waiting.items, ordering->waiting.items + ordering->given,
            ordering->waiting.count * sizeof(struct ordered_record));
    ordering->given = ordering->due = 0;
}

bool ordering_next(struct ordering *ordering, struct ordered_record *next)
{
    while (ordering->given == ordering->due) {
        forget_given(ordering);
        if (ordering->has_ended)
            return false;
        if (!take(ordering, next)) {
            ordering->has_ended = true;
            make_due(ordering, UINT64_MAX, 0);
        } else if (next->record.type == RECORD_FINISHED_ROUND) {
            make_due(ordering, ordering->round_limit, 0);
            ordering->round_limit = ordering->newest;
        } else {
            next->chunk->users++;
            next->time = next->record.type < RECORD_ATTR ? perf_record_time(ordering->recording, &next->record) : 0;
            if (!next->time || next->time == UINT64_MAX)
                return true;
            next->serial = ordering->serial++;
            ordering->newest = MAX(ordering->newest, next->time);
            VEC_NEXT(ordering->waiting) = *next;
            size_t chunks_in_use = ordering->all.count - ordering->spare.count - ordering->ahead.count;
            if (chunks_in_use > MOST_CHUNKS || ordering->waiting.count > MOST_WAITING)
                make_due(ordering, 0, (ordering->waiting.count + 1) / 2);
        }
    }
    *next = ordering->waiting.items[ordering->given++];
    return true;
}
