#include "collapse/formats/perf/naming.h"

#include "collapse/tidy.h"

/* The flags of a `reading`: all that affects a frame's name besides its text. They are part of its key in the name
 * cache. */
enum { IN_JAVA = 1, MARK_KERNEL = 2, MARK_JIT = 4, NAMELESS = 8, AT_KERNEL_ADDRESS = 16 };

name_id perf_name_thread(struct sink *sink, struct slice comm, struct slice pid, struct slice tid)
{
    const struct read_options *options = sink->options;
    struct buffer *text = &sink->text;
    buffer_set(text, comm.size ? comm : SLICE("[unnamed]"));
    buffer_replace_byte(text, ' ', '_');
    if (options->pid || options->tid) {
        buffer_add_byte(text, '-');
        buffer_add(text, pid.size ? pid : SLICE("?"));
    }
    if (options->tid) {
        buffer_add_byte(text, '/');
        buffer_add(text, tid.size ? tid : SLICE("?"));
    }
    return sink_name(sink, buffer_slice(text));
}

static bool is_kernel(struct slice module)
{
    static const char *const user_regions[] = {"[unknown]", "[vdso",  "[vsyscall]", "[vectors]", "[sigpage]",
                                               "[uprobes]", "[heap]", "[stack",     "[anon",     "[JIT]"};
    if (slice_starts(module, "[")) {
        for (size_t i = 0; i < COUNT_OF(user_regions); i++)
            if (slice_starts(module, user_regions[i]))
                return false;
        return true;
    }
    struct slice file = slice_basename(module);
    return slice_starts(file, "vmlinux") || slice_ends(file, ".ko") || slice_ends(file, ".ko.xz") ||
           slice_ends(file, ".ko.gz") || slice_ends(file, ".ko.zst");
}

static bool is_jit(struct slice module)
{
    struct slice file = slice_basename(module);
    return (slice_starts(file, "perf-") && slice_ends(file, ".map")) ||
           (slice_starts(file, "jitted-") && slice_ends(file, ".so")) || slice_starts(module, "[JIT]");
}

static unsigned marks_for(const struct perf_options *options, struct slice module)
{
    if ((options->kernel || options->all) && is_kernel(module))
        return MARK_KERNEL;
    return (options->jit || options->all) && is_jit(module) ? MARK_JIT : 0;
}

/* perf script prints `(inlined)` in the place of a module. */
static struct slice module_of(const struct perf_frame *frame)
{
    return slice_is(frame->module, "inlined") ? SLICE("") : tidy_module(frame->module);
}

static enum frame_kind kind_of(struct slice module, unsigned reading)
{
    if (reading & AT_KERNEL_ADDRESS || is_kernel(module))
        return KIND_KERNEL;
    return is_jit(module) ? KIND_JIT : KIND_PLAIN;
}

static void push_afresh(struct sink *sink, const struct perf_frame *frame, unsigned reading)
{
    struct slice mark = frame_mark(reading & MARK_KERNEL ? KIND_KERNEL : reading & MARK_JIT ? KIND_JIT : KIND_PLAIN);
    struct dressing dressing = {.mark = mark, .in_java = reading & IN_JAVA};
    if (sink_wants_details(sink)) {
        dressing.module = module_of(frame);
        dressing.kind = kind_of(dressing.module, reading);
    }
    if (!(reading & NAMELESS)) {
        tidy_push_chain(sink, frame->symbol, dressing);
        return;
    }
    struct buffer *text = &sink->text;
    text->size = 0;
    tidy_nameless(text, frame->module);
    if (perf_options(sink->options)->addrs) {
        text->size--;
        buffer_printf(text, " <%.*s>]", SLICE_ARG(frame->address));
    }
    buffer_add(text, mark);
    sink_push_text(sink, buffer_slice(text));
    sink_describe_leaf(sink, &(struct frame_details){.module = dressing.module, .kind = dressing.kind});
}

static bool is_entry(struct slice symbol)
{
    static const char *const starts[] = {"_start",         "__libc_start",   "start_thread",  "clone",
                                         "__clone",        "__GI___clone",   "_dl_",          "runtime.goexit",
                                         "runtime.mstart", "runtime.rt0_go", "runtime.mcall", "runtime.morestack",
                                         "thread_start"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (slice_starts(symbol, starts[i]))
            return true;
    return slice_is(symbol, "main");
}

static unsigned traits_of_named(const struct perf_frame *frame)
{
    if (is_jit(frame->module))
        return FRAME_IN_JIT | (slice_starts(frame->symbol, "py::") ? FRAME_IS_PYTHON : 0);
    if (slice_starts(frame->symbol, "_PyEval_EvalFrame"))
        return FRAME_RUNS_PYTHON;
    return is_entry(frame->symbol) ? FRAME_IS_ENTRY : 0;
}

static unsigned traits_of_nameless(struct slice module)
{
    if (!module.size || slice_is(module, "[unknown]"))
        return FRAME_NAMELESS | FRAME_NOWHERE;
    if (is_jit(module) || slice_starts(module, "//anon"))
        return FRAME_NAMELESS | FRAME_IN_JIT;
    bool is_library = slice_starts(module, "/usr/lib") || slice_starts(module, "/lib") || slice_starts(module, "[");
    return FRAME_NAMELESS | (is_library ? FRAME_IN_SYSTEM : 0) | (is_kernel(module) ? FRAME_IN_KERNEL : 0);
}

static unsigned traits_of_address(struct slice address)
{
    if (address.size != 16)
        return 0;
    if (tidy_is_kernel_address(address))
        return FRAME_IN_KERNEL;
    return slice_is(address, "ffffffffffffffff") ? FRAME_ENDS_DUMP : 0;
}

static struct slice join_with_module(struct buffer *text, const struct perf_frame *frame)
{
    buffer_set(text, frame->symbol);
    buffer_add_byte(text, '\n');
    buffer_add(text, frame->module);
    return buffer_slice(text);
}

static bool is_nameless(const struct perf_frame *frame)
{
    return !frame->symbol.size || slice_is(frame->symbol, "[unknown]");
}

uint64_t perf_hash_frame(const struct sink *sink, const struct perf_frame *frame)
{
    bool nameless = is_nameless(frame);
    uint64_t hash = hash_bytes(nameless ? frame->module : frame->symbol, sink->seed + NAME_VARIANT_FREE);
    return sink_wants_details(sink) && !nameless ? hash_bytes(frame->module, hash) : hash;
}

unsigned perf_push_hashed_frame(struct sink *sink, const struct perf_frame *frame, uint64_t hash, bool in_java)
{
    bool nameless = is_nameless(frame);
    unsigned reading = marks_for(perf_options(sink->options), frame->module) | (nameless  ? NAMELESS
                                                                                : in_java ? IN_JAVA
                                                                                          : 0);
    struct slice key = nameless ? frame->module : frame->symbol;
    unsigned address_traits = traits_of_address(frame->address);
    if (sink_wants_details(sink)) {
        reading |= address_traits & FRAME_IN_KERNEL ? AT_KERNEL_ADDRESS : 0;
        if (!nameless) /* two modules may have functions with the same name */
            key = join_with_module(&sink->text, frame);
    }
    unsigned variant = NAME_VARIANT_FREE + reading;
    const struct cached_frames *known = frame_cache_find(&sink->name_cache, hash, key, variant);
    if (known) {
        sink_push_frames(sink, known);
        return known->traits | address_traits;
    }
    size_t depth = sink->stack.count;
    unsigned traits = nameless ? traits_of_nameless(frame->module) : traits_of_named(frame);
    push_afresh(sink, frame, reading);
    if (!nameless || !perf_options(sink->options)->addrs)
        frame_cache_add(&sink->name_cache, hash, key, variant, sink->stack.items + depth, sink->stack.count - depth,
                        traits);
    return traits | address_traits;
}

void perf_add_source_line(struct sink *sink, struct slice location)
{
    struct frame_details details = {0};
    if (tidy_read_location(location, &details) && details.line)
        sink_describe_leaf(sink, &details);
    else if (sink->options->needs.caller_lines)
        sink_describe_leaf(sink, &(struct frame_details){.file = location});
}

/* Terms such as `period=1` say how an event is sampled. Any other, as in `cpu/event=0x3c/`, says what it counts. */
static bool are_sampling_terms(struct slice terms)
{
    static const char *const known[] = {"period", "freq",    "time",       "call-graph", "stack-size",  "max-stack",
                                        "nr",     "inherit", "no-inherit", "overwrite",  "no-overwrite"};
    bool is_known;
    do {
        struct slice term = slice_take_until(&terms, ','), key = slice_take_until(&term, '=');
        is_known = false;
        for (size_t i = 0; i < COUNT_OF(known); i++)
            is_known |= slice_is(key, known[i]);
    } while (is_known && terms.size);
    return is_known;
}

static struct slice unit_of(struct slice event)
{
    struct slice after_name = event, modifiers = slice_take_until(&after_name, '/');
    struct slice name = slice_take_until(&modifiers, ':'), terms = slice_take_until(&after_name, '/');
    if (slice_is(name, "cpu-clock") || slice_is(name, "task-clock") || slice_is(name, "offcpu-time"))
        return SLICE("nanoseconds");
    /* A colon is followed either by a few modifiers, as in `cycles:ppp`, or by the name of a tracepoint, as in
     * `sched:sched_switch`. A tracepoint's period could count anything, so it has no unit. */
    enum { MOST_MODIFIERS = 4 };
    bool is_tracepoint = modifiers.size > MOST_MODIFIERS;
    bool is_raw_event = slice_find_byte(event, '/') && !are_sampling_terms(terms);
    return is_tracepoint || is_raw_event ? SLICE("") : name;
}

struct metric_id perf_metric(struct sink *sink, struct slice event, bool has_period)
{
    const char *asked = sink->options->metric;
    /* A hybrid processor counts an event separately for its two kinds of core, as `cpu_core/cycles/` and
     * `cpu_atom/cycles/`. Both become `cycles`, unless --metric asks for one of them. */
    if (!(asked && slice_starts(event, asked)) &&
        (slice_take(&event, "cpu_core/") || slice_take(&event, "cpu_atom/"))) {
        buffer_set(&sink->text, slice_take_until(&event, '/'));
        if (event.size)
            buffer_add_byte(&sink->text, ':');
        buffer_add(&sink->text, event);
        event = buffer_slice(&sink->text);
    }
    if (!event.size)
        return (struct metric_id){0};
    return sink_metric(sink, event, has_period && !sink->options->samples ? unit_of(event) : SLICE("samples"));
}
