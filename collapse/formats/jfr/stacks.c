#include "collapse/formats/jfr/stacks.h"

#include "collapse/formats/java/frames.h"
#include "collapse/tidy.h"

#include <inttypes.h>

static struct slice text_of(const struct jfr_chunk *chunk, enum jfr_role pool, uint64_t key, struct buffer *out)
{
    return jfr_string(chunk, jfr_constant_name(chunk, pool, key), out);
}

/* Cuts from a generated class's name the parts that change from run to run: its address, and a lambda's serial number.
 * `Shop$$Lambda$87+0x00007f1c/1043351526` becomes `Shop$$Lambda`. */
static struct slice without_address(struct slice class)
{
    const char *lambda = slice_find(class, "$$Lambda");
    size_t size = lambda ? (size_t)(lambda - class.data) + strlen("$$Lambda") : 0;
    if (lambda && is_one_of(slice_at(class, size), "$+/."))
        return slice_first(class, size);
    const char *address = slice_find(class, "0x0");
    if (address && address > class.data && is_one_of(address[-1], "+/."))
        return slice_between(class.data, address - 1);
    return class;
}

/* JFR records line numbers but no file names. A line is of no use without a file, so the file is assumed to be named
 * after the outermost class, as is the custom in Java. */
static void describe_file(struct jfr_stacks *stacks, struct slice class)
{
    if (!sink_wants_details(stacks->sink) || without_address(class).size != class.size)
        return;
    buffer_set(&stacks->scratch, slice_take_until(&class, '$'));
    buffer_add_text(&stacks->scratch, ".java");
    sink_describe_leaf(stacks->sink, &(struct frame_details){.file = buffer_slice(&stacks->scratch)});
}

/* Adds a mark such as `_[j]` to the leaf's name. Palettes go by that mark, and it survives in folded text. */
static void mark_leaf(struct jfr_stacks *stacks, enum frame_kind kind)
{
    struct sink *sink = stacks->sink;
    buffer_set(&stacks->scratch, sink_text(sink, VEC_LAST(sink->stack)));
    buffer_add(&stacks->scratch, frame_mark(kind));
    sink_truncate(sink, sink->stack.count - 1);
    sink_push_text(sink, buffer_slice(&stacks->scratch));
}

static enum frame_kind kind_of(struct jfr_stacks *stacks, uint64_t frame_type)
{
    struct slice type = text_of(stacks->chunk, JFR_FRAME_TYPE, frame_type, &stacks->scratch);
    if (slice_is(type, "Inlined"))
        return KIND_INLINED;
    if (slice_is(type, "Kernel"))
        return KIND_KERNEL;
    return slice_is(type, "Native") || slice_is(type, "C++") ? KIND_PLAIN : KIND_JIT;
}

/* Every Java method gets the JIT's mark, however it ran, so that it is one frame before and after it is compiled. */
static void push_method(struct jfr_stacks *stacks, uint64_t key, uint64_t frame_type)
{
    const struct jfr_chunk *chunk = stacks->chunk;
    struct sink *sink = stacks->sink;
    struct jfr_values method = jfr_constant(chunk, JFR_METHOD, key);
    uint64_t class_symbol = jfr_constant_name(chunk, JFR_CLASS, method.of[FIELD_TYPE]);
    struct slice class = text_of(chunk, JFR_SYMBOL, class_symbol, &stacks->class);
    struct slice name = text_of(chunk, JFR_SYMBOL, method.of[FIELD_NAME], &stacks->name);
    /* async-profiler records a native function as a method whose descriptor ends in `)L;`, and whose class is its
     * library. */
    bool is_native = slice_ends(text_of(chunk, JFR_SYMBOL, method.of[FIELD_DESCRIPTOR], &stacks->scratch), ")L;");
    if (!name.size) {
        sink_push(sink, tidy_nameless_name(sink, SLICE("")));
    } else if (is_native || !class.size) {
        sink_push(sink, tidy_name(sink, name));
        if (kind_of(stacks, frame_type) == KIND_KERNEL)
            mark_leaf(stacks, KIND_KERNEL);
        sink_describe_leaf(sink, &(struct frame_details){.module = class});
    } else {
        buffer_set(&stacks->scratch, without_address(class));
        buffer_replace_byte(&stacks->scratch, '/', '.');
        buffer_add_byte(&stacks->scratch, '.');
        buffer_add(&stacks->scratch, name);
        java_push_method(sink, buffer_slice(&stacks->scratch), SLICE(""));
        mark_leaf(stacks, KIND_JIT);
        describe_file(stacks, class);
    }
}

static void push_frame(struct jfr_stacks *stacks, const struct jfr_values *frame)
{
    struct sink *sink = stacks->sink;
    uint64_t method = frame->of[FIELD_METHOD];
    uint32_t known = map_get(&stacks->methods, method);
    if (known) {
        sink_push(sink, known - 1);
    } else {
        push_method(stacks, method, frame->of[FIELD_TYPE]);
        map_put(&stacks->methods, method, VEC_LAST(sink->stack) + 1);
    }
    if (sink_wants_details(sink)) {
        uint32_t line = frame->of[FIELD_LINE] <= INT32_MAX ? (uint32_t)frame->of[FIELD_LINE] : 0; /* -1 is unknown */
        sink_describe_leaf(sink, &(struct frame_details){.line = line, .kind = kind_of(stacks, frame->of[FIELD_TYPE])});
    }
}

static void decode_stack(struct jfr_stacks *stacks, uint64_t key)
{
    const struct jfr_chunk *chunk = stacks->chunk;
    struct sink *sink = stacks->sink;
    struct jfr_values stack = jfr_constant(chunk, JFR_STACK, key), frame = {0};
    if (!stack.of[FIELD_FRAMES] || !chunk->type_of[JFR_FRAME])
        return;
    struct cursor cursor = jfr_cursor_at(chunk, stack.of[FIELD_FRAMES]);
    for (uint64_t left = jfr_varint(&cursor); left && !cursor.overrun && sink->stack.count <= MAX_DEPTH; left--) {
        jfr_read(chunk, chunk->type_of[JFR_FRAME], &cursor, &frame);
        push_frame(stacks, &frame);
    }
    if (stack.of[FIELD_TRUNCATED])
        sink_push_text(sink, SLICE("[truncated]"));
    sink_reverse(sink, 0);
}

void jfr_set_stack(struct jfr_stacks *stacks, uint64_t key)
{
    struct sink *sink = stacks->sink;
    sink_truncate(sink, 0);
    uint32_t start = map_get(&stacks->starts, key);
    if (start) {
        for (size_t i = 0; i < stacks->frames.items[start - 1]; i++)
            sink_push(sink, stacks->frames.items[start + i]);
        return;
    }
    decode_stack(stacks, key);
    VEC_NEXT(stacks->frames) = (frame_id)sink->stack.count;
    map_put(&stacks->starts, key, (uint32_t)stacks->frames.count);
    VEC_EACH(frame, sink->stack)
        VEC_NEXT(stacks->frames) = *frame;
}

thread_id jfr_thread(struct jfr_stacks *stacks, uint64_t key)
{
    uint32_t known = map_get(&stacks->threads, key);
    if (known)
        return known - 1;
    struct jfr_values values = jfr_constant(stacks->chunk, JFR_THREAD, key);
    struct slice name = jfr_string(stacks->chunk, values.of[FIELD_JAVA_NAME], &stacks->name);
    if (!name.size)
        name = jfr_string(stacks->chunk, values.of[FIELD_OS_NAME], &stacks->name);
    /* A virtual thread has no id in the operating system. */
    uint64_t id = values.of[FIELD_OS_ID] ? values.of[FIELD_OS_ID] : values.of[FIELD_JAVA_ID];
    stacks->scratch.size = 0;
    if (id)
        buffer_printf(&stacks->scratch, "%" PRIu64, id);
    thread_id thread = sink_thread(stacks->sink, name, buffer_slice(&stacks->scratch), SLICE(""));
    if (thread != NO_THREAD)
        map_put(&stacks->threads, key, thread + 1);
    return thread;
}

void jfr_stacks_free(struct jfr_stacks *stacks)
{
    map_free(&stacks->methods);
    map_free(&stacks->threads);
    map_free(&stacks->starts);
    free(stacks->frames.items);
    buffer_free(&stacks->name);
    buffer_free(&stacks->class);
    buffer_free(&stacks->scratch);
}
