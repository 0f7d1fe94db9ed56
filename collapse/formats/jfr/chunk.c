#include "collapse/formats/jfr/chunk.h"

#include "core/utf8.h"

#include <endian.h>

enum { AT_SIZE = 8, AT_METADATA = 24, AT_START = 32, AT_DURATION = 40, AT_TICKS = 48, AT_RATE = 56, AT_STATE = 64 };
enum { RECORD_METADATA, RECORD_CHECKPOINT };
enum { STRING_NULL, STRING_EMPTY, STRING_IN_POOL, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };

/* The JDK nests its values at most three deep. The limit guards against a type that contains itself. */
enum { MAX_NESTING = 16 };

static uint64_t header_number(struct slice header, size_t offset)
{
    uint64_t value = 0;
    for (size_t i = 0; i < 8; i++)
        value = value << 8 | (unsigned char)slice_at(header, offset + i);
    return value;
}

uint64_t jfr_stated_size(struct slice header)
{
    return header_number(header, AT_METADATA) ? header_number(header, AT_SIZE) : 0;
}

bool jfr_is_growing(struct slice header)
{
    return slice_at(header, AT_STATE);
}

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

static void take_utf16(struct cursor *cursor, struct buffer *out)
{
    uint64_t left = jfr_varint(cursor);
    /* Each UTF-16 unit is a varint, so an ASCII character is one byte, as in UTF-8. Nearly all strings are ASCII, and
     * are copied in one step. */
    struct slice rest = slice_first(cursor->rest, left), ascii = slice_take_while(&rest, is_ascii);
    cursor_bytes(cursor, ascii.size);
    if (out)
        buffer_add(out, ascii);
    for (left -= ascii.size; left && !cursor->overrun; left--) {
        uint32_t character = (uint16_t)jfr_varint(cursor);
        struct cursor ahead = *cursor;
        uint32_t low = (uint16_t)jfr_varint(&ahead);
        if (left > 1 && (character & 0xFC00) == 0xD800 && (low & 0xFC00) == 0xDC00) {
            character = 0x10000 + ((character & 0x3FF) << 10 | (low & 0x3FF));
            *cursor = ahead;
            left--;
        }
        if (out)
            utf8_add(out, character >= 0xD800 && character < 0xE000 ? REPLACEMENT_CHARACTER : character);
    }
}

void jfr_take_string(struct cursor *cursor, struct buffer *out)
{
    char tag = slice_at(cursor_bytes(cursor, 1), 0);
    if (tag == STRING_UTF8 || tag == STRING_LATIN1) {
        struct slice text = cursor_bytes(cursor, jfr_varint(cursor));
        if (out && tag == STRING_UTF8)
            buffer_add(out, text);
        for (size_t i = 0; out && tag == STRING_LATIN1 && i < text.size; i++)
            utf8_add(out, (unsigned char)text.data[i]);
    } else if (tag == STRING_UTF16) {
        take_utf16(cursor, out);
    } else if (tag == STRING_IN_POOL) {
        jfr_varint(cursor);
    } else if (tag != STRING_NULL && tag != STRING_EMPTY) {
        jfr_reject(cursor);
    }
}

struct slice jfr_string(const struct jfr_chunk *chunk, uint64_t offset, struct buffer *out)
{
    if (offset && slice_at(chunk->bytes, offset) == STRING_IN_POOL) {
        struct cursor key = jfr_cursor_at(chunk, offset + 1);
        offset = map_get(&chunk->pools[JFR_STRING], jfr_varint(&key));
    }
    struct cursor cursor = jfr_cursor_at(chunk, offset);
    out->size = 0;
    if (offset)
        jfr_take_string(&cursor, out);
    return buffer_slice(out);
}

/* Skips `count` varints. Stack traces are long runs of them, so this looks at eight bytes at a time and counts those
 * below 0x80, each of which ends a varint. */
static void skip_varints(struct cursor *cursor, uint64_t count)
{
    const uint64_t each_byte = 0x0101010101010101;
    struct cursor local = *cursor; /* a copy can stay in registers */
    while (count >= 8 && local.rest.size > 8) {
        struct cursor ahead = local;
        uint64_t ends = ~le64toh(cursor_u64(&ahead)) >> 7 & each_byte;
        /* If none of the eight ends a varint, the ninth does. Otherwise move past the last end. The multiplication adds
         * up the ends. */
        cursor_bytes(&local, ends ? 8 - (size_t)__builtin_clzll(ends) / 8 : 9);
        count -= ends ? ends * each_byte >> 56 : 1;
    }
    for (; count && !local.overrun; count--)
        jfr_varint(&local);
    *cursor = local;
}

static void skip_primitive(struct cursor *cursor, enum jfr_encoding encoding)
{
    if (encoding == AS_VARINT)
        jfr_varint(cursor);
    else if (encoding == AS_STRING)
        jfr_take_string(cursor, NULL);
    else
        cursor_bytes(cursor, encoding == AS_BYTE ? 1 : encoding == AS_FLOAT ? 4 : 8);
}

/* A field that is being skipped: how many of its items are left, and which field of the current item is next. */
struct nesting {
    const struct jfr_field *field;
    uint64_t items_left;
    size_t next;
};

static struct nesting enter_field(struct cursor *cursor, const struct jfr_field *field)
{
    uint64_t count = field->is_array ? jfr_varint(cursor) : 1;
    /* Every item must take at least one byte. Otherwise a damaged count could keep us looping without reading. */
    if (count > cursor->rest.size || (field->encoding == AS_FIELDS && !field->type->fields.count))
        jfr_reject(cursor);
    return (struct nesting){field, count};
}

static void skip_field(struct cursor *cursor, const struct jfr_field *field)
{
    struct nesting path[MAX_NESTING];
    path[0] = enter_field(cursor, field);
    for (size_t depth = 1; depth && !cursor->overrun;) {
        struct nesting *top = &path[depth - 1];
        const struct jfr_type *type = top->field->type;
        if (!top->items_left) {
            depth--;
        } else if (top->field->encoding != AS_FIELDS) {
            skip_primitive(cursor, top->field->encoding);
            top->items_left--;
        } else if (type->has_only_varints) {
            skip_varints(cursor, top->items_left * type->fields.count);
            depth--;
        } else if (top->next == type->fields.count) {
            top->next = 0;
            top->items_left--;
        } else if (depth == MAX_NESTING) {
            jfr_reject(cursor);
        } else {
            path[depth++] = enter_field(cursor, &type->fields.items[top->next++]);
        }
    }
}

void jfr_read(const struct jfr_chunk *chunk, const struct jfr_type *type, struct cursor *cursor,
              struct jfr_values *values)
{
    if (type->encoding != AS_FIELDS)
        skip_primitive(cursor, type->encoding);
    for (size_t i = 0, count = type->fields.count; i < count && !cursor->overrun; i++) {
        const struct jfr_field *field = &type->fields.items[i];
        uint64_t *value = &values->of[field->role];
        if (!field->is_array && field->encoding == AS_VARINT) {
            *value = jfr_varint(cursor);
        } else if (!field->is_array && field->encoding == AS_BYTE) {
            *value = (unsigned char)slice_at(cursor_bytes(cursor, 1), 0);
        } else {
            *value = (uint64_t)(cursor->rest.data - chunk->bytes.data);
            if (!field->is_array && field->encoding != AS_FIELDS)
                skip_primitive(cursor, field->encoding);
            else
                skip_field(cursor, field);
        }
    }
}

static void read_constant(const struct jfr_chunk *chunk, enum jfr_role pool, uint64_t key, struct jfr_values *values)
{
    uint32_t offset = map_get(&chunk->pools[pool], key);
    struct cursor cursor = jfr_cursor_at(chunk, offset);
    if (offset)
        jfr_read(chunk, chunk->type_of[pool], &cursor, values);
}

struct jfr_values jfr_constant(const struct jfr_chunk *chunk, enum jfr_role pool, uint64_t key)
{
    struct jfr_values values = {0};
    read_constant(chunk, pool, key, &values);
    return values;
}

uint64_t jfr_constant_name(const struct jfr_chunk *chunk, enum jfr_role pool, uint64_t key)
{
    struct jfr_values values; /* not cleared, since that would double the time of this function */
    values.of[FIELD_NAME] = 0;
    read_constant(chunk, pool, key, &values);
    return values.of[FIELD_NAME];
}

/* Takes a record and returns its body. A record starts with its size, which includes the size field, and its type. */
static inline __attribute__((always_inline)) struct slice take_record(struct cursor *records, uint64_t *type_id)
{
    size_t before = records->rest.size;
    uint64_t size = jfr_varint(records);
    struct cursor body = {cursor_bytes(records, size - (before - records->rest.size))};
    *type_id = jfr_varint(&body);
    records->overrun |= body.overrun;
    return body.rest;
}

enum jfr_role jfr_read_event(const struct jfr_chunk *chunk, uint32_t offset, struct jfr_values *values)
{
    uint64_t type_id;
    struct cursor records = jfr_cursor_at(chunk, offset), body = {take_record(&records, &type_id)};
    const struct jfr_type *type = jfr_type_with_id(chunk, type_id);
    jfr_read(chunk, type, &body, values);
    return body.overrun ? JFR_OTHER : type->role;
}

/* A pool does not state its length, so even those that we do not use must be decoded. */
static bool read_checkpoint(struct jfr_chunk *chunk, struct slice bytes)
{
    struct cursor body = {bytes};
    struct jfr_values unused;
    skip_varints(&body, 3); /* its time, its duration and the distance to the one before */
    cursor_bytes(&body, 1); /* flags */
    for (uint64_t pools = jfr_varint(&body); pools && !body.overrun; pools--) {
        const struct jfr_type *type = jfr_type_with_id(chunk, jfr_varint(&body));
        if (!type)
            return false;
        for (uint64_t left = jfr_varint(&body); left && !body.overrun; left--) {
            uint64_t key = jfr_varint(&body);
            if (type->role)
                map_put(&chunk->pools[type->role], key, (uint32_t)(body.rest.data - chunk->bytes.data));
            jfr_read(chunk, type, &body, &unused);
        }
    }
    return !body.overrun;
}

/* Empties the tables for the next chunk. They keep their memory, since that chunk is likely to need as much. But a
 * mostly empty one is freed, so that many small chunks after a large one do not each have to clear it. */
static void forget_records(struct jfr_chunk *chunk)
{
    chunk->events.count = 0;
    for (size_t role = 0; role < JFR_ROLE_COUNT; role++) {
        chunk->has_events[role] = false;
        struct map *pool = &chunk->pools[role];
        if (pool->count <= pool->slot_count / 16)
            map_free(pool);
        else
            memset(pool->slots, 0, pool->slot_count * sizeof *pool->slots);
        pool->count = 0;
    }
}

const char *jfr_chunk_open(struct jfr_chunk *chunk, struct slice bytes)
{
    forget_records(chunk);
    chunk->bytes = bytes;
    chunk->start_ns = header_number(bytes, AT_START);
    chunk->duration_ns = header_number(bytes, AT_DURATION);
    chunk->start_ticks = header_number(bytes, AT_TICKS);
    chunk->ticks_per_second = header_number(bytes, AT_RATE);
    if (bytes.size < JFR_HEADER_SIZE || !chunk->ticks_per_second)
        return "header";
    uint64_t type_id;
    struct cursor records = jfr_cursor_at(chunk, header_number(bytes, AT_METADATA));
    struct slice body = take_record(&records, &type_id);
    if (records.overrun || type_id != RECORD_METADATA || !jfr_read_metadata(chunk, (struct cursor){body}))
        return "metadata";
    for (records = jfr_cursor_at(chunk, JFR_HEADER_SIZE); records.rest.size;) {
        uint32_t offset = (uint32_t)(records.rest.data - bytes.data);
        body = take_record(&records, &type_id);
        if (records.overrun)
            return "list of records";
        if (type_id == RECORD_CHECKPOINT && !read_checkpoint(chunk, body))
            return "table of constants";
        const struct jfr_type *type = type_id > RECORD_CHECKPOINT ? jfr_type_with_id(chunk, type_id) : NULL;
        if (type && type->role >= JFR_EXECUTION_SAMPLE) {
            chunk->has_events[type->role] = true;
            VEC_NEXT(chunk->events) = offset;
        }
    }
    return NULL;
}

void jfr_chunk_free(struct jfr_chunk *chunk)
{
    for (size_t role = 0; role < JFR_ROLE_COUNT; role++)
        map_free(&chunk->pools[role]);
    jfr_forget_metadata(chunk);
    buffer_free(&chunk->metadata);
    free(chunk->types.items);
    free(chunk->events.items);
}
