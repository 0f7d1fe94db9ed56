/* DTrace's aggregations. A record is its keys, in the script's order, and then its value:
 *
 *       shop
 *                   genunix`write+0x250
 *
 *                   libc.so.1`__write+0xa
 *                   shop`main+0x8c
 *                     5
 */
#include "collapse/formats/dtrace/aggregations.h"
#include "collapse/formats/dtrace/line_kinds.h"
#include "collapse/syntax/noise.h"
#include "collapse/tidy.h"

static const struct option_spec specs[] = {
    {"includeoffset", NULL, set_flag, 0, "Keep the offsets of callers"},
    {0},
};

static const struct family family = {"Reading DTrace", specs, .settings_size = sizeof(bool)};

struct plan {
    size_t frame_indent;
    bool has_keys, has_tabs, keeps_offsets;
    struct aggregations aggregations; /* only `review` and `finish` use this */
};

struct frame_line {
    struct slice text;
    uint64_t hash;
};

struct reader {
    const struct plan *plan;
    struct sink *sink;
    VEC(struct frame_line) frames; /* leaf first */
    VEC(struct slice) keys;
    /* A number that stood alone on the previous line. It is a key if frames follow, and otherwise a value. */
    struct slice number;
    size_t blank_lines;
    unsigned traits;
    bool in_histogram;
};

static bool starts_record(const void *opaque, struct slice previous, struct slice line)
{
    const struct plan *plan = opaque;
    if (dtrace_is_aligned_value(previous))
        return slice_indent(line) < MAX(plan->frame_indent, 1);
    struct slice keys, value;
    return !line.size && (dtrace_is_bucket(previous) ||
                          (slice_indent(previous) < plan->frame_indent && is_blank(slice_at(previous, 0)) &&
                           !dtrace_is_heading(previous) && dtrace_split_value(previous, &keys, &value)));
}

static bool is_kernel(struct slice module)
{
    return slice_is(module, "unix") || slice_is(module, "genunix") || slice_is(module, "kernel") ||
           slice_is(module, "vmlinux") || slice_is(module, "nt") || slice_is(module, "mach_kernel");
}

enum { CALLER, LEAF_WITH_OFFSET };

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice frame = slice_trim_left(line), symbol = tidy_drop_offset(frame);
    struct dressing dressing = {0};
    const struct plan *plan = sink->plan;
    if (plan->keeps_offsets && variant == CALLER)
        dressing.mark = slice_from(frame, symbol.size);
    const char *quote = slice_find_byte(symbol, '`');
    if (quote) {
        dressing.module = slice_between(symbol.data, quote);
        dressing.prefix = slice_between(symbol.data, sink->options->no_modules ? symbol.data : quote + 1);
        symbol = slice_between(quote + 1, slice_end(symbol));
    }
    dressing.in_java = !quote && slice_find_byte(symbol, ';');
    if (dressing.in_java)
        dressing.kind = KIND_JIT;
    /* Recent versions of macOS name the kernel after its build, as in `kernel.release.t6000`. */
    else if (quote && (is_kernel(dressing.module) || slice_starts(dressing.module, "kernel.")))
        dressing.kind = KIND_KERNEL;
    tidy_push_chain(sink, symbol, dressing);
}

static struct slice module_of(struct slice line)
{
    struct slice module = slice_first(line, 0);
    slice_cut(slice_trim_left(line), "`", &module, NULL);
    return module;
}

/* Returns IS_KERNEL_STACK or IS_USER_STACK if the record surely is one of those, and otherwise 0. A record with two
 * stack keys, which shows as two blank lines, may hold either or both. */
static unsigned domain_of(const struct reader *reader)
{
    struct slice root = VEC_LAST(reader->frames).text, module = module_of(root);
    if (reader->blank_lines + (reader->traits & HAS_KEY_BEFORE ? 1 : 0) != 1 || root.data[0] == '\t')
        return 0;
    if (is_kernel(module))
        return IS_KERNEL_STACK;
    bool is_user = slice_holds(module, ".so") || slice_ends(module, ".dylib") ||
                   slice_starts(slice_between(slice_end(module), slice_end(root)), "`_start");
    return is_user && !is_kernel(module_of(reader->frames.items[0].text)) ? IS_USER_STACK : 0;
}

static void emit(struct reader *reader, struct slice value)
{
    struct sink *sink = reader->sink;
    uint64_t stack_hash = 0;
    sink_truncate(sink, 0);
    VEC_EACH(line, reader->frames)
        frame_cache_prefetch_entry(&sink->line_cache, line->hash);
    VEC_EACH(key, reader->keys) {
        sink_push_process(sink, sink_name(sink, *key));
        stack_hash = hash_bytes(*key, stack_hash);
    }
    for (size_t i = reader->frames.count; i--;) {
        const struct frame_line *line = &reader->frames.items[i];
        sink_push_hashed(sink, line->text, line->hash, !i && reader->plan->keeps_offsets ? LEAF_WITH_OFFSET : CALLER,
                         read_frame);
        stack_hash = stack_hash * 31 + line->hash;
    }
    sink->tag = stack_hash << TRAIT_BITS | reader->traits | (reader->frames.count ? HAS_FRAMES | domain_of(reader) : 0);
    bool is_negative = slice_take(&value, "-");
    struct decimal weight = {0};
    decimal_parse(value, &weight);
    sink_emit_signed(sink, weight.digits, is_negative);
}

static void clear(struct reader *reader, unsigned traits)
{
    reader->frames.count = reader->keys.count = reader->blank_lines = reader->number.size = 0;
    reader->traits = traits;
    reader->in_histogram = false;
}

static void end_record(struct reader *reader, struct slice value)
{
    emit(reader, value);
    clear(reader, 0);
}

/* Several keys may share a line, with two or more spaces between them. */
static void add_keys(struct reader *reader, struct slice line)
{
    for (struct slice key; (line = slice_trim_left(line)).size && reader->keys.count <= MAX_DEPTH;) {
        if (!slice_cut(line, "  ", &key, &line)) {
            key = line;
            line.size = 0;
        }
        VEC_NEXT(reader->keys) = key;
    }
    reader->traits |= reader->frames.count ? HAS_KEY_AFTER : HAS_KEY_BEFORE;
}

static inline void add_frame(struct reader *reader, struct slice line)
{
    /* DTrace itself puts one blank line before each stack, and no more than two stacks in a record. */
    if (!reader->frames.count && reader->blank_lines > 2)
        reader->traits |= STARTS_PRINTOUT;
    if (!reader->frames.count && reader->blank_lines == 2)
        reader->traits |= FOLLOWS_GAP;
    uint64_t hash = frame_cache_hash_ends(line);
    frame_cache_prefetch_slot(&reader->sink->line_cache, hash);
    VEC_NEXT(reader->frames) = (struct frame_line){line, hash};
}

static void read_message(struct reader *reader, struct slice line)
{
    uint64_t drops;
    if (slice_holds(line, " drop") && slice_to_u64(slice_take_word(&line), &drops))
        sink_count_lost(reader->sink, drops);
}

/* Whether this is a last line that was cut off and only seems to end in a value, as part of a key or a heading can. A
 * true value is padded to the full width of its column. */
static bool is_cut_off_value(const struct reader *reader, struct slice line)
{
    struct slice before = line;
    return sink_line_is_cut(reader->sink) && reader->plan->frame_indent == USUAL_INDENT &&
           dtrace_is_integer(slice_drop_word(&before)) && line.size - before.size < VALUE_END;
}

/* Where stacks are indented less than usual, a program's own output may have the same indent, so more is checked. */
static bool is_frame(const struct reader *reader, struct slice line)
{
    size_t indent = slice_indent(line), wanted = reader->plan->frame_indent;
    if (indent >= USUAL_INDENT || dtrace_is_bare_frame(line))
        return indent >= wanted;
    if (reader->plan->has_tabs && line.data[0] != '\t')
        return false;
    return indent == wanted && (indent || reader->frames.count) && !noise_is_prose(line);
}

/* A text key is known by the padding after it. An editor may have trimmed that, so a single word is taken for a key
 * too: a program's own indented lines have several. */
static bool is_key(const struct reader *reader, struct slice line)
{
    struct slice rest = line, padding = slice_from(sink_raw_line(reader->sink), line.size);
    if (dtrace_is_integer(slice_take_word(&rest)))
        return slice_indent(line) && (!rest.size || slice_starts(rest, "  "));
    return slice_indent(line) == KEY_INDENT && line.data[0] == ' ' &&
           (!rest.size || reader->plan->has_keys || slice_starts(padding, "   "));
}

static void read_line(struct reader *reader, struct slice line)
{
    size_t indent = slice_indent(line);
    struct slice keys, value;
    if (is_cut_off_value(reader, line)) {
        sink_cut_off(reader->sink);
    } else if (sink_is_in_trace(reader->sink, line)) { // NOLINT(bugprone-branch-clone): the order matters
        sink_unreadable(reader->sink);
    } else if (dtrace_is_lone_number(line) && (indent || (reader->frames.count && !reader->plan->frame_indent))) {
        if (reader->frames.count || (reader->keys.count && reader->blank_lines && dtrace_is_aligned_value(line)))
            end_record(reader, slice_trim_left(line));
        else if (dtrace_is_aligned_value(line) || indent >= reader->plan->frame_indent)
            reader->number = slice_trim_left(line);
        else
            add_keys(reader, line);
    } else if (dtrace_is_histogram_heading(line)) {
        reader->in_histogram = true;
        reader->traits |= IS_HISTOGRAM | (reader->frames.count ? 0 : IS_TABLE_ROW);
    } else if (slice_take(&line, "dtrace: ")) {
        read_message(reader, line);
    } else if (!reader->frames.count && dtrace_is_heading(line)) {
        clear(reader, STARTS_PRINTOUT);
    } else if (indent && dtrace_split_value(line, &keys, &value) &&
               ((indent == KEY_INDENT && indent < reader->plan->frame_indent) || dtrace_starts_with_integer(keys))) {
        sink_pass_over(reader->sink);
        reader->traits |= reader->frames.count ? 0 : IS_TABLE_ROW;
        add_keys(reader, keys);
        end_record(reader, value);
    } else if (is_frame(reader, line)) {
        add_frame(reader, line);
    } else if (is_key(reader, line)) {
        sink_pass_over(reader->sink);
        add_keys(reader, line);
    } else if (!slice_is(line, "^C")) {
        sink_unreadable(reader->sink);
    }
}

static void settle_number(struct reader *reader, struct slice next_line)
{
    struct slice number = reader->number;
    reader->number.size = 0;
    if (next_line.size && slice_indent(next_line) >= reader->plan->frame_indent && !dtrace_is_lone_number(next_line))
        add_keys(reader, number);
    else
        end_record(reader, number);
}

/* Drops a record that cannot be completed: it is cut off before its value, or its histogram has no heading. */
static void abandon_record(struct reader *reader)
{
    if (reader->frames.count && !reader->in_histogram)
        sink_cut_off(reader->sink);
    clear(reader, 0);
}

/* Whether a line is stray text within a histogram. A blank line, a heading, a message from DTrace or the start of the
 * next record ends the histogram instead. */
static bool is_interruption(const struct reader *reader, struct slice line)
{
    return line.size && !dtrace_is_heading(line) && !slice_starts(line, "dtrace: ") &&
           (sink_is_in_trace(reader->sink, line) || !(is_key(reader, line) || is_frame(reader, line)));
}

/* A quick test that most frames pass: exactly the usual indent, and then a byte that cannot start a number. */
static inline bool is_usual_frame(struct slice line)
{
    return slice_starts(line, "              ") && line.data[USUAL_INDENT] > '9';
}

static void parse(const void *opaque, struct sink *sink)
{
    const struct plan *plan = opaque;
    struct reader reader = {.plan = plan, .sink = sink};
    bool is_usual = plan->frame_indent == USUAL_INDENT;
    for (struct slice line, previous = {0}; sink_line(sink, &line); previous = line) {
        if (reader.number.size)
            settle_number(&reader, starts_record(plan, previous, line) ? SLICE("") : line);
        if (reader.in_histogram && dtrace_is_bucket(line)) {
            emit(&reader, slice_drop_word(&line));
            continue;
        }
        if (reader.in_histogram && is_interruption(&reader, line)) {
            sink_unreadable(sink);
            continue;
        }
        if (reader.in_histogram)
            clear(&reader, 0);
        if (is_usual && is_usual_frame(line)) {
            add_frame(&reader, line);
            continue;
        }
        if ((reader.frames.count || reader.keys.count) && starts_record(plan, previous, line))
            abandon_record(&reader);
        if (line.size)
            read_line(&reader, line);
        reader.blank_lines += !line.size;
        if (!line.size)
            sink_end_trace(sink);
    }
    if (reader.number.size)
        settle_number(&reader, SLICE(""));
    abandon_record(&reader);
    free(reader.frames.items);
    free(reader.keys.items);
}

static void *open_input(const struct head *head, struct sink *sink)
{
    struct dtrace_census census = dtrace_take_census(head, PROBE_LINES);
    struct plan *plan = NEW(struct plan);
    plan->frame_indent = census.frame_indent;
    plan->has_tabs = census.has_tabs;
    plan->has_keys = census.keyed_records > 0;
    /* blondie, a profiler for Windows that imitates this format and indents with tabs, neither sorts nor merges its
     * records. */
    plan->aggregations.is_sorted = census.frame_indent > 2 && census.falls <= 1 + census.records / (LONG_RUN * 2);
    plan->keeps_offsets = *(const bool *)family_settings(sink->options, &family);
    return plan;
}

static void review(void *opaque, struct sink *sink, struct emitted *stacks, size_t count)
{
    struct plan *plan = opaque;
    aggregations_review(&plan->aggregations, sink, stacks, count);
}

static void finish(void *opaque, struct sink *sink)
{
    const struct plan *plan = opaque;
    aggregations_note(&plan->aggregations, sink);
}

const struct format format_dtrace = {
    .name = "dtrace",
    .summary = "DTrace aggregations of stack(), ustack() and jstack()",
    .is_telling = dtrace_is_telling,
    .probe = dtrace_probe,
    .open = open_input,
    .starts_record = starts_record,
    .parse = parse,
    .review = review,
    .finish = finish,
    .family = &family,
    .cure_for_loss = "with a larger buffer (dtrace -x aggsize=64m)",
};
