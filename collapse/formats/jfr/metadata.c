/* A chunk's metadata: a table of strings, and then a tree of elements in which each `class` holds its `field`s. */
#include "collapse/formats/jfr/chunk.h"

struct meaning {
    const char *name;
    int value;
};

static const struct meaning type_roles[] = {
    {"java.lang.String", JFR_STRING},
    {"jdk.types.Symbol", JFR_SYMBOL},
    {"java.lang.Class", JFR_CLASS},
    {"jdk.types.Method", JFR_METHOD},
    {"jdk.types.FrameType", JFR_FRAME_TYPE},
    {"jdk.types.StackFrame", JFR_FRAME},
    {"jdk.types.StackTrace", JFR_STACK},
    {"java.lang.Thread", JFR_THREAD},
    {"jdk.types.ThreadState", JFR_THREAD_STATE},
    {"jdk.ExecutionSample", JFR_EXECUTION_SAMPLE},
    {"jdk.CPUTimeSample", JFR_CPU_TIME_SAMPLE},
    {"jdk.NativeMethodSample", JFR_NATIVE_SAMPLE},
    {"profiler.WallClockSample", JFR_WALL_SAMPLE},
    {"jdk.ObjectAllocationSample", JFR_ALLOCATION_SAMPLE},
    {"jdk.ObjectAllocationInNewTLAB", JFR_IN_NEW_TLAB},
    {"jdk.ObjectAllocationOutsideTLAB", JFR_OUTSIDE_TLAB},
    {"jdk.JavaMonitorEnter", JFR_MONITOR_ENTER},
    {"jdk.ThreadPark", JFR_PARK},
    {"profiler.Malloc", JFR_MALLOC},
    {0},
};

static const struct meaning encodings[] = {
    {"char", AS_VARINT},
    {"short", AS_VARINT},
    {"int", AS_VARINT},
    {"long", AS_VARINT},
    {"boolean", AS_BYTE},
    {"byte", AS_BYTE},
    {"float", AS_FLOAT},
    {"double", AS_DOUBLE},
    {"java.lang.String", AS_STRING},
    {0},
};

/* Several names may share a role, as long as no type that we use has two of them. */
static const struct meaning field_roles[] = {
    {"name", FIELD_NAME},
    {"string", FIELD_NAME},
    {"description", FIELD_NAME},
    {"type", FIELD_TYPE},
    {"descriptor", FIELD_DESCRIPTOR},
    {"method", FIELD_METHOD},
    {"lineNumber", FIELD_LINE},
    {"frames", FIELD_FRAMES},
    {"truncated", FIELD_TRUNCATED},
    {"osName", FIELD_OS_NAME},
    {"osThreadId", FIELD_OS_ID},
    {"javaName", FIELD_JAVA_NAME},
    {"javaThreadId", FIELD_JAVA_ID},
    {"startTime", FIELD_START},
    {"duration", FIELD_DURATION},
    {"eventThread", FIELD_THREAD},
    {"sampledThread", FIELD_THREAD},
    {"stackTrace", FIELD_STACK},
    {"state", FIELD_STATE},
    {"samples", FIELD_AMOUNT},
    {"samplingPeriod", FIELD_AMOUNT},
    {"weight", FIELD_AMOUNT},
    {"allocationSize", FIELD_AMOUNT},
    {"size", FIELD_AMOUNT},
    {"tlabSize", FIELD_TLAB_SIZE},
    {0},
};

static int meaning_of(const struct meaning *table, struct slice name)
{
    while (table->name && (slice_at(name, 0) != table->name[0] || !slice_is(name, table->name)))
        table++;
    return table->value;
}

struct metadata {
    struct cursor cursor;
    struct buffer text; /* all the strings, end to end */
    VEC(size_t) starts; /* where each string starts, and then where the last one ends */
};

static struct slice take_indexed_string(struct metadata *metadata)
{
    uint64_t index = jfr_varint(&metadata->cursor);
    if (index >= metadata->starts.count - 1) {
        jfr_reject(&metadata->cursor);
        return SLICE("");
    }
    return slice_from(slice_first(buffer_slice(&metadata->text), metadata->starts.items[index + 1]),
                      metadata->starts.items[index]);
}

/* Reads an element up to its count of children. */
static void read_element(struct jfr_chunk *chunk, struct metadata *metadata)
{
    struct slice tag = take_indexed_string(metadata), name = SLICE("");
    bool is_class = slice_is(tag, "class"), is_field = slice_is(tag, "field") && chunk->types.count;
    struct jfr_field field = {0};
    uint64_t id = 0;
    for (uint64_t left = jfr_varint(&metadata->cursor); left && !metadata->cursor.overrun; left--) {
        struct slice key = take_indexed_string(metadata), value = take_indexed_string(metadata);
        if (slice_is(key, "name"))
            name = value;
        else if ((is_class && slice_is(key, "id")) || (is_field && slice_is(key, "class")))
            slice_to_u64(slice_first(value, 20), &id);
        else if (slice_is(key, "constantPool") && slice_is(value, "true"))
            field.encoding = AS_VARINT;
        else if (slice_is(key, "dimension"))
            field.is_array = slice_is(value, "1");
    }
    if (is_class) {
        VEC_NEXT(chunk->types) = (struct jfr_type){meaning_of(type_roles, name), meaning_of(encodings, name)};
        map_put(&chunk->type_numbers, id, (uint32_t)chunk->types.count);
    } else if (is_field) {
        field.type_id = id;
        field.role = meaning_of(field_roles, name);
        VEC_NEXT(VEC_LAST(chunk->types).fields) = field;
    }
}

/* Points each field at its type. This is done last, because a field may name a type that is declared after it. */
static bool link_types(struct jfr_chunk *chunk)
{
    VEC_EACH(type, chunk->types) {
        chunk->type_of[type->role] = type;
        type->has_only_varints = true;
        VEC_EACH(field, type->fields) {
            field->type = jfr_type_with_id(chunk, field->type_id);
            if (!field->type)
                return false;
            if (field->encoding == AS_FIELDS)
                field->encoding = field->type->encoding;
            type->has_only_varints &= field->encoding == AS_VARINT && !field->is_array;
        }
    }
    return true;
}

void jfr_forget_metadata(struct jfr_chunk *chunk)
{
    VEC_EACH(type, chunk->types)
        free(type->fields.items);
    chunk->types.count = chunk->metadata.size = 0;
    map_free(&chunk->type_numbers);
    memset(chunk->type_of, 0, sizeof chunk->type_of);
}

bool jfr_read_metadata(struct jfr_chunk *chunk, struct cursor body)
{
    struct metadata metadata = {body};
    struct cursor *cursor = &metadata.cursor;
    for (size_t i = 0; i < 3; i++)
        jfr_varint(cursor); /* its time, its duration and its id */
    /* A JVM repeats its metadata in every chunk, until the program declares a new type of event. */
    if (chunk->metadata.size && slice_equal(cursor->rest, buffer_slice(&chunk->metadata)))
        return true;
    jfr_forget_metadata(chunk);
    buffer_set(&chunk->metadata, cursor->rest);
    VEC_NEXT(metadata.starts) = 0;
    for (uint64_t left = jfr_varint(cursor); left && !cursor->overrun; left--) {
        jfr_take_string(cursor, &metadata.text);
        VEC_NEXT(metadata.starts) = metadata.text.size;
    }
    /* Children follow their parent, so a field belongs to the latest class. The tree need not be built: it is enough to
     * count the elements that are still to come. */
    for (uint64_t left = 1; left && !cursor->overrun; left--) {
        read_element(chunk, &metadata);
        left += (uint32_t)jfr_varint(cursor);
    }
    buffer_free(&metadata.text);
    free(metadata.starts.items);
    return !cursor->overrun && link_types(chunk);
}
