/* One chunk of a JFR file. Each chunk describes its own types, and holds the constants that its events refer to. */
#pragma once

#include "core/buffer.h"
#include "core/cursor.h"
#include "core/map.h"

/* The types and fields that we use. They are found by name, since their ids and their order differ between JDKs. */
// clang-format off
enum jfr_role {
    JFR_OTHER, JFR_STRING, JFR_SYMBOL, JFR_CLASS, JFR_METHOD, JFR_FRAME_TYPE, JFR_FRAME, JFR_STACK, JFR_THREAD,
    JFR_THREAD_STATE, JFR_EXECUTION_SAMPLE, JFR_CPU_TIME_SAMPLE, JFR_NATIVE_SAMPLE, JFR_WALL_SAMPLE,
    JFR_ALLOCATION_SAMPLE, JFR_IN_NEW_TLAB, JFR_OUTSIDE_TLAB, JFR_MONITOR_ENTER, JFR_PARK, JFR_MALLOC, JFR_ROLE_COUNT
};
enum jfr_field_role {
    FIELD_OTHER, FIELD_NAME, FIELD_TYPE, FIELD_DESCRIPTOR, FIELD_METHOD, FIELD_LINE, FIELD_FRAMES, FIELD_TRUNCATED,
    FIELD_OS_NAME, FIELD_OS_ID, FIELD_JAVA_NAME, FIELD_JAVA_ID, FIELD_START, FIELD_DURATION, FIELD_THREAD, FIELD_STACK,
    FIELD_STATE, FIELD_AMOUNT, FIELD_TLAB_SIZE, FIELD_ROLE_COUNT
};
// clang-format on

enum jfr_encoding { AS_FIELDS, AS_VARINT, AS_BYTE, AS_FLOAT, AS_DOUBLE, AS_STRING };

struct jfr_field {
    uint64_t type_id;
    const struct jfr_type *type;
    enum jfr_field_role role;
    enum jfr_encoding encoding; /* a key into a pool is a varint, whatever its type */
    bool is_array;
};

struct jfr_type {
    enum jfr_role role;
    enum jfr_encoding encoding;
    VEC(struct jfr_field) fields;
    bool has_only_varints;
};

struct jfr_chunk {
    struct slice bytes;
    uint64_t start_ns, duration_ns, start_ticks, ticks_per_second;
    struct buffer metadata; /* the bytes that the types were read from */
    VEC(struct jfr_type) types;
    struct map type_numbers; /* from an id to its index in `types`, plus one */
    const struct jfr_type *type_of[JFR_ROLE_COUNT];
    struct map pools[JFR_ROLE_COUNT]; /* for each role, from a constant's key to its offset */
    bool has_events[JFR_ROLE_COUNT];
    VEC(uint32_t) events; /* the offsets of the events that we use */
};

/* The fields of one value, by role. A number or a key is given as it is, and a string or an array as its offset in the
 * chunk. A missing field is 0. */
struct jfr_values {
    uint64_t of[FIELD_ROLE_COUNT];
};

/* Marks what the cursor reads as damaged, by running it past its end. */
static inline void jfr_reject(struct cursor *cursor)
{
    cursor_bytes(cursor, UINT64_MAX);
}

/* Takes a variable-length integer. It is like LEB128, except that a ninth byte is the last and gives all eight bits. */
static inline uint64_t jfr_varint(struct cursor *cursor)
{
    uint64_t value = 0;
#pragma GCC unroll 9
    for (size_t i = 0; i < 9; i++) {
        if (i == cursor->rest.size)
            break;
        uint64_t byte = (unsigned char)cursor->rest.data[i];
        if (byte < 0x80 || i == 8) {
            cursor->rest = (struct slice){cursor->rest.data + i + 1, cursor->rest.size - i - 1};
            return value | byte << 7 * i;
        }
        value |= (byte & 0x7F) << 7 * i;
    }
    jfr_reject(cursor);
    return 0;
}

static inline struct cursor jfr_cursor_at(const struct jfr_chunk *chunk, uint64_t offset)
{
    return (struct cursor){slice_from(chunk->bytes, offset)};
}

enum { JFR_HEADER_SIZE = 68 };

/* Returns the chunk's size as its header states it, or 0 if the chunk has no metadata yet. */
uint64_t jfr_stated_size(struct slice header);

/* Whether the JVM was still adding to the chunk, so that bytes may follow its stated size. */
bool jfr_is_growing(struct slice header);

/* Reads a chunk's types, and indexes its constants and events. It borrows `bytes`. `chunk` must be all zeros, or hold
 * the file's previous chunk, which is replaced. Returns NULL on success. Otherwise it returns the name of the damaged
 * part, and the chunk can then only be freed. */
const char *jfr_chunk_open(struct jfr_chunk *chunk, struct slice bytes);
void jfr_chunk_free(struct jfr_chunk *chunk);

/* Reads one value of a type into `values`. If the value is damaged, the cursor's `overrun` is set. */
void jfr_read(const struct jfr_chunk *chunk, const struct jfr_type *type, struct cursor *cursor,
              struct jfr_values *values);

/* Reads the event at one of the offsets in `events`, and returns its role, or JFR_OTHER if it is damaged. */
enum jfr_role jfr_read_event(const struct jfr_chunk *chunk, uint32_t offset, struct jfr_values *values);

/* Returns the fields of a constant, which are all zeros if the pool has no such key. */
struct jfr_values jfr_constant(const struct jfr_chunk *chunk, enum jfr_role pool, uint64_t key);

/* A faster way to get only a constant's FIELD_NAME. */
uint64_t jfr_constant_name(const struct jfr_chunk *chunk, enum jfr_role pool, uint64_t key);

/* Replaces the contents of `out` with the string at an offset, in UTF-8, and returns them. Offset 0 is the empty
 * string. */
struct slice jfr_string(const struct jfr_chunk *chunk, uint64_t offset, struct buffer *out);

/* Takes a string from the cursor, and appends it to `out` unless that is NULL. A reference to the pool of strings is
 * taken but not followed. */
void jfr_take_string(struct cursor *cursor, struct buffer *out);

/* Replaces the chunk's types with those in the body of its metadata record. */
bool jfr_read_metadata(struct jfr_chunk *chunk, struct cursor body);
void jfr_forget_metadata(struct jfr_chunk *chunk);

static inline const struct jfr_type *jfr_type_with_id(const struct jfr_chunk *chunk, uint64_t id)
{
    uint32_t number = map_get(&chunk->type_numbers, id);
    return number ? &chunk->types.items[number - 1] : NULL;
}
