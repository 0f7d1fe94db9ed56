#include "collapse/formats/perf/resolver.h"

#include "collapse/formats/perf/inlined.h"
#include "collapse/formats/perf/late_names.h"
#include "collapse/symbols/unwind.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_UNWOUND = 8192, RULE_SLOTS = 1 << 15 };

/* The flags of a step. They affect which frames a site stands for, so they are part of its key in the line cache. */
enum { IN_JAVA = 1, IS_RETURN_ADDRESS = 2, IN_KERNEL = 4, KEEPS_OWN_LINE = 8 };

/* A place in the code, independent of the address at which its binary was mapped. The struct's bytes are its key in the
 * line cache. */
struct site {
    struct binary *binary; /* NULL if nothing was mapped there */
    uint64_t offset;       /* the offset in the binary's file, or the address itself if it is no file */
};

struct step {
    struct site site;
    unsigned variant;
};

struct resolver {
    const struct tasks *tasks;
    struct sink *sink;
    bool with_inlines, with_lines;
    VEC(struct step) steps; /* leaf first */
    const struct mapping *last_mapping;
    struct cached_rule {
        struct site site;
        const struct unwind_rule *rule;
    } * rules;
};

struct resolver *resolver_new(const struct tasks *tasks, struct sink *sink)
{
    struct resolver *resolver = NEW(struct resolver);
    *resolver = (struct resolver){tasks, sink, .rules = NEW_ARRAY(struct cached_rule, RULE_SLOTS)};
    resolver->with_inlines =
        perf_wants_inlines(sink->options, sink->options->is_live || tasks->recording->has_stack_copies);
    resolver->with_lines = perf_wants_lines(sink->options);
    return resolver;
}

void resolver_free(struct resolver *resolver)
{
    if (!resolver)
        return;
    free(resolver->steps.items);
    free(resolver->rules);
    free(resolver);
}

static uint64_t hash_site(const struct resolver *resolver, struct site site)
{
    return hash_number(site.offset + (uintptr_t)site.binary * 0x10001, resolver->sink->seed);
}

static struct site site_of(struct resolver *resolver, const struct space *space, uint64_t moment, uint64_t address)
{
    const struct mapping *mapping = resolver->last_mapping;
    if (!mapping || address < mapping->start || address >= mapping->end)
        mapping = space_find(space, address, moment);
    if (!mapping)
        return (struct site){NULL, address};
    resolver->last_mapping = mapping;
    bool is_file = mapping->binary->kind == BINARY_FILE || mapping->binary->kind == BINARY_VDSO;
    return (struct site){mapping->binary, is_file ? address - mapping->start + mapping->file_offset : address};
}

static void add_step(struct resolver *resolver, const struct placed_sample *placed, unsigned mode, uint64_t address,
                     bool is_return)
{
    struct step step = {{NULL, address}, (placed->in_java ? IN_JAVA : 0) | (mode == MODE_KERNEL ? IN_KERNEL : 0)};
    if (mode == MODE_KERNEL || mode == MODE_USER)
        step.site =
            site_of(resolver, mode == MODE_USER ? placed->space : &resolver->tasks->kernel, placed->moment, address);
    if (is_return && (resolver->with_inlines || resolver->with_lines))
        step.variant |= IS_RETURN_ADDRESS;
    frame_cache_prefetch_slot(&resolver->sink->line_cache, hash_site(resolver, step.site));
    VEC_NEXT(resolver->steps) = step;
}

static inline const struct unwind_rule *rule_at(struct resolver *resolver, struct site site)
{
    struct cached_rule *cached = &resolver->rules[hash_site(resolver, site) % RULE_SLOTS];
    if (cached->site.binary != site.binary || cached->site.offset != site.offset) {
        uint64_t address;
        binary_load(site.binary);
        *cached = (struct cached_rule){
            site, binary_address(site.binary, site.offset, &address) ? unwind_rule_at(site.binary, address) : NULL};
    }
    return cached->rule;
}

static struct thread_state state_of(const struct resolver *resolver, const struct placed_sample *placed)
{
    const struct recording *recording = resolver->tasks->recording;
    const struct perf_sample *sample = &placed->sample;
    return (struct thread_state){recording->architecture,
                                 sample->is_32_bit,
                                 recording->events.items[sample->event].user_registers,
                                 sample->registers,
                                 sample->stack,
                                 placed->space->now.count ? VEC_LAST(placed->space->now).end - 1 : 0};
}

/* Adds the caller that a chain of frame pointers may have skipped; see unwind_skipped_caller(). The last step so far
 * must be the innermost frame in user space. */
static void add_skipped_caller(struct resolver *resolver, const struct placed_sample *placed)
{
    struct site leaf = VEC_LAST(resolver->steps).site;
    struct thread_state state = state_of(resolver, placed);
    uint64_t caller = leaf.binary ? unwind_skipped_caller(&state, rule_at(resolver, leaf)) : 0;
    if (caller)
        add_step(resolver, placed, MODE_USER, caller, true);
}

static void add_chain(struct resolver *resolver, const struct placed_sample *placed)
{
    /* The highest values in a chain are not addresses. They mark whether the addresses after them are in the kernel or
     * in user space. */
    const uint64_t first_marker = (uint64_t)-4095, kernel_marker = (uint64_t)-128, user_marker = (uint64_t)-512;
    unsigned mode = MODE_USER;
    bool is_return = false;
    for (struct cursor cursor = {placed->sample.chain}; cursor.rest.size;) {
        uint64_t address = cursor_u64(&cursor);
        if (address >= first_marker) {
            mode = address == kernel_marker ? MODE_KERNEL : address == user_marker ? MODE_USER : 0;
            resolver->last_mapping = NULL;
        } else {
            add_step(resolver, placed, mode, address, is_return);
            if (!is_return && mode == MODE_USER && placed->sample.registers.size)
                add_skipped_caller(resolver, placed);
        }
        is_return = address < first_marker;
    }
}

/* Whether the last step is JIT code that called Python's interpreter. */
static bool is_at_python_trampoline(const struct resolver *resolver)
{
    const struct step *last = &VEC_LAST(resolver->steps);
    if (last->site.binary->kind != BINARY_JIT || resolver->steps.count < 2)
        return false;
    struct site callee = last[-1].site;
    uint64_t address;
    if (!callee.binary || callee.binary->kind != BINARY_FILE || !binary_address(callee.binary, callee.offset, &address))
        return false;
    const struct symbol *symbol = symbol_table_find(&callee.binary->symbols, address);
    return symbol && slice_starts(slice_of(symbol->name), "_PyEval_EvalFrameDefault");
}

static void add_unwound(struct resolver *resolver, const struct placed_sample *placed)
{
    if (!placed->sample.stack.size)
        return;
    struct thread_state state = state_of(resolver, placed);
    struct unwinding unwinding;
    if (!unwind_begin(&unwinding, &state))
        return;
    resolver->last_mapping = NULL;
    enum unwind_result result = UNWIND_STEPPED;
    while (result == UNWIND_STEPPED && resolver->steps.count < MOST_UNWOUND) {
        bool is_exact = unwinding.is_exact;
        add_step(resolver, placed, MODE_USER, unwind_address(&unwinding), false);
        struct site site = VEC_LAST(resolver->steps).site;
        if (!site.binary)
            result = UNWIND_ENDED;
        else if (is_at_python_trampoline(resolver))
            result = unwind_python_trampoline(&unwinding);
        else
            result = unwind_step(&unwinding, rule_at(resolver, site));
        if (result == UNWIND_LEFT_SIGNAL_FRAME) {
            /* unwind_address() took 1 off to get inside the call. But a signal handler returns to the first byte of the
             * trampoline, and no call comes before that, so the 1 is put back. */
            VEC_LAST(resolver->steps).site.offset += !is_exact;
            result = UNWIND_STEPPED;
        }
    }
    /* Like perf script, add a root frame at the address -1, so that cut stacks are grouped apart from whole ones. */
    if (result == UNWIND_OUT_OF_STACK)
        VEC_NEXT(resolver->steps) = (struct step){{NULL, UINT64_MAX}};
}

/* Whether `path` is the file of the kernel module `name`. The file `snd-pcm.ko` is `[snd_pcm]` in kallsyms. */
static bool is_module_named(struct slice path, struct slice name)
{
    struct slice file = slice_basename(path);
    slice_take(&file, "[");
    for (size_t i = 1; i + 1 < name.size; i++)
        if (name.data[i] != (slice_at(file, i - 1) == '-' ? '_' : slice_at(file, i - 1)))
            return false;
    return is_one_of(slice_at(file, name.size - 2), ".]");
}

static void find_kernel_symbol(const struct resolver *resolver, struct site site, struct perf_frame *frame)
{
    struct binary *kernel = resolver->tasks->kernel_binary;
    if (site.binary && site.binary->kind == BINARY_KERNEL_FUNCTION) {
        *frame = (struct perf_frame){frame->address, site.binary->path, kernel->path};
        return;
    }
    binary_load(kernel);
    const struct symbol *symbol = symbol_table_find(&kernel->symbols, site.offset);
    struct slice module = slice_of(symbol ? symbol->name : ""), name = slice_take_until(&module, '\t');
    bool in_module = site.binary && site.binary != kernel;
    /* Use the name only if it is from the module that was recorded at this address. Another module or BPF program may
     * have been loaded there since. */
    if (in_module ? module.size && is_module_named(site.binary->path, module)
                  : !module.size || (kernel->origin->is_live && slice_is(module, "[bpf]")))
        frame->symbol = name;
    if (frame->symbol.size && !site.binary)
        frame->module = kernel->path;
}

/* The C library and the loader are in nearly every stack, and their debugging information comes compressed. Unpacking
 * it takes longer than reading a small recording, so their inlined functions and lines are shown only on request. */
static bool is_c_library(const struct binary *binary)
{
    struct slice file = slice_basename(binary->path);
    return slice_starts(file, "libc.so") || slice_starts(file, "libc-2.") || slice_starts(file, "ld-linux") ||
           slice_starts(file, "ld-2.");
}

static unsigned push_afresh(struct resolver *resolver, const struct step *step)
{
    struct sink *sink = resolver->sink;
    struct binary *binary = step->site.binary;
    char digits[17];
    snprintf(digits, sizeof digits, "%" PRIx64, step->site.offset);
    struct perf_frame frame = {slice_of(digits), SLICE(""), binary ? binary->path : SLICE("")};
    uint64_t address = step->site.offset;
    bool has_address = false;
    if (step->variant & IN_KERNEL) {
        find_kernel_symbol(resolver, step->site, &frame);
    } else if (binary) {
        binary_load(binary);
        if (binary_is_named_late(binary))
            return late_names_push(sink, binary, address, step->variant & IN_JAVA);
        has_address = binary_address(binary, step->site.offset, &address);
        const struct symbol *symbol =
            has_address || binary->kind == BINARY_JIT ? symbol_table_find(&binary->symbols, address) : NULL;
        frame.symbol = slice_of(symbol ? symbol->name : "");
        address -= step->variant & IS_RETURN_ADDRESS && symbol && address > symbol->start;
    }
    unsigned traits = perf_push_frame(sink, &frame, step->variant & IN_JAVA);
    if (has_address && frame.symbol.size) {
        bool is_on_request = is_c_library(binary);
        bool with_inlines = is_on_request ? perf_wants_inlines(sink->options, false) : resolver->with_inlines;
        bool with_own_line = step->variant & KEEPS_OWN_LINE && (with_inlines || !is_on_request);
        if (with_inlines || with_own_line || resolver->with_lines)
            perf_push_inlined(sink, binary, address, with_inlines, with_own_line);
    }
    return traits;
}

void resolver_prefetch(const struct perf_sample *sample)
{
    enum { CACHE_LINE = 64, LIKELY_STACK_USE = 2048 };
    for (size_t at = 0; at < sample->registers.size; at += CACHE_LINE)
        __builtin_prefetch(sample->registers.data + at);
    for (size_t at = 0; at < MIN(sample->stack.size, (size_t)LIKELY_STACK_USE); at += CACHE_LINE)
        __builtin_prefetch(sample->stack.data + at);
}

uint64_t resolver_push(struct resolver *resolver, const struct placed_sample *placed)
{
    struct sink *sink = resolver->sink;
    const struct perf_event *event = &resolver->tasks->recording->events.items[placed->sample.event];
    bool has_chain = event->fields & SAMPLE_CALLCHAIN || placed->sample.chain.size;
    resolver->steps.count = 0;
    resolver->last_mapping = NULL;
    if (has_chain) {
        add_chain(resolver, placed);
        add_unwound(resolver, placed);
    } else if (event->fields & SAMPLE_IP && !event->is_tracepoint) {
        add_step(resolver, placed, placed->sample.mode, placed->sample.ip, false);
    }
    if (resolver->steps.count && sink_wants_details(sink) && !resolver->with_lines)
        resolver->steps.items[0].variant |= KEEPS_OWN_LINE;
    VEC_EACH(step, resolver->steps)
        frame_cache_prefetch_entry(&sink->line_cache, hash_site(resolver, step->site));
    struct chain_check check = {.is_dwarf = placed->sample.stack.size > 0};
    while (resolver->steps.count) {
        const struct step *step = &resolver->steps.items[--resolver->steps.count];
        struct slice key = {(const char *)&step->site, sizeof step->site};
        uint64_t hash = hash_site(resolver, step->site);
        const struct cached_frames *known = frame_cache_find(&sink->line_cache, hash, key, step->variant);
        size_t depth = sink->stack.count;
        unsigned traits = known ? known->traits : push_afresh(resolver, step);
        if (known)
            sink_push_frames(sink, known);
        else
            frame_cache_add(&sink->line_cache, hash, key, step->variant, sink->stack.items + depth,
                            sink->stack.count - depth, traits);
        chain_check_frame(&check, traits, VEC_LAST(sink->stack));
    }
    return chain_check_tag(&check, has_chain, !event->is_tracepoint);
}
