/* bpftrace's maps. Each map is a metric, and keys that are no stacks become root frames:
 *
 *     @cpu[
 *         vfs_write+12
 *         ksys_write+95
 *     , shop]: 7
 */
#include "collapse/reader.h"
#include "collapse/syntax/noise.h"
#include "collapse/tidy.h"

struct reader {
    struct sink *sink;
    bool has_stacks; /* some map in the input has stacks */
    bool in_keys, in_histogram, has_empty_key;
    VEC(name_id) keys;
};

static bool is_entry(struct slice line)
{
    if (!slice_take(&line, "@"))
        return false;
    slice_take_while(&line, is_word);
    return slice_starts(line, "[");
}

static bool is_telling(struct slice line)
{
    return is_entry(line) && (is_one_of(slice_last(line), "[,") || slice_holds(line, "]:"));
}

static void *open_input(const struct head *head, struct sink *sink)
{
    bool *has_stacks = NEW(bool);
    *has_stacks = !head->is_whole || slice_holds(head->text, "\n]") || slice_holds(head->text, "\n,");
    return has_stacks;
}

static bool starts_record(const void *plan, struct slice previous, struct slice line)
{
    return is_entry(line);
}

/* Returns the symbol without its location, which goes to `details`. With debugging information, `@FILE:LINE` follows
 * the offset, and perhaps `:COLUMN`. The symbol itself may hold an `@` too. */
static struct slice drop_location(struct slice symbol, struct frame_details *details)
{
    struct slice rest = symbol;
    if (!slice_drop_while(&rest, is_digit).size || slice_last(rest) != ':')
        return symbol;
    struct slice name = symbol;
    if (slice_cut(rest, "@/", &name, NULL) || slice_cut_last(rest, "@", &name, NULL))
        tidy_read_location(slice_from(symbol, name.size + 1), details);
    return name;
}

/* Reads `name+12`, or in perf mode `ADDRESS name+12 (MODULE)`. */
static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct frame_details details = {0};
    struct slice symbol = drop_location(slice_trim_left(line), &details), rest = symbol, module = SLICE("");
    struct slice address = slice_take_while(&rest, is_hex);
    if (tidy_is_kernel_address(address) || tidy_is_kernel_address(symbol))
        details.kind = KIND_KERNEL;
    if (address.size >= 6 && slice_take(&rest, " ")) {
        symbol = rest;
        if (slice_last(rest) == ')' && slice_cut_last(rest, " (", &symbol, &module))
            module.size--;
    }
    if (slice_take(&symbol, "[inlined] "))
        details.kind = KIND_INLINED;
    rest = symbol = drop_location(symbol, &details);
    if (slice_drop_while(&rest, is_digit).size && slice_drop_suffix(&rest, "+"))
        symbol = rest;
    sink_push(sink, module.size && slice_starts(symbol, "0x") ? tidy_nameless_name(sink, module)
                                                              : tidy_name(sink, tidy_drop_offset(symbol)));
    details.module = tidy_module(module);
    sink_describe_leaf(sink, &details);
}

/* A frame is indented. One that has lost its indentation can still be recognised by its offset, as in `read+12`. */
static bool is_frame(const struct sink *sink, struct slice line)
{
    struct slice rest = line;
    if (slice_drop_while(&rest, is_digit).size && slice_last(rest) == '+' && !slice_holds(slice_trim_left(rest), " "))
        return true;
    return is_blank(slice_at(line, 0)) && !sink_is_in_trace(sink, line) && !noise_is_prose(line);
}

static void add_keys(struct reader *reader, struct slice text)
{
    do {
        struct slice key = slice_trim(slice_take_until(&text, ','));
        reader->has_empty_key |= !key.size;
        if (key.size && reader->keys.count <= MAX_DEPTH)
            VEC_NEXT(reader->keys) = sink_name(reader->sink, key);
    } while (text.size);
}

static void close_keys(struct reader *reader)
{
    struct sink *sink = reader->sink;
    /* Where some maps have stacks, a map without any is read only if --metric asks for it. An empty key is a stack that
     * bpftrace failed to take, so it counts as having one. */
    sink->only_if_asked = reader->has_stacks && !sink->stack.count && !reader->has_empty_key;
    while (reader->keys.count)
        sink_push_process(sink, reader->keys.items[--reader->keys.count]);
    sink_reverse(sink, 0);
    reader->in_keys = false;
}

/* Emits the last number of a value, which is like `7`, or from stats() like `count 2, average 3, total 7`. */
static void emit_value(struct sink *sink, struct slice text)
{
    slice_drop_suffix(&text, " }");
    struct slice number = slice_drop_word(&text);
    bool is_negative = slice_take(&number, "-");
    struct decimal value;
    if (decimal_parse(number, &value) && !value.decimals)
        sink_emit_signed(sink, value.digits, is_negative);
    else
        sink_damaged(sink);
}

static void read_keys(struct reader *reader, struct slice line)
{
    struct slice keys = line, value;
    bool closes = slice_cut_last(line, "]:", &keys, &value);
    reader->has_empty_key |= slice_last(slice_trim_right(keys)) == ',';
    add_keys(reader, keys);
    if (!closes)
        return;
    close_keys(reader);
    if (!(reader->in_histogram = !value.size))
        emit_value(reader->sink, value);
}

/* bpftrace also prints `Attaching 2 probes...`, and maps that have no keys. */
static bool is_furniture(struct slice line)
{
    return slice_starts(line, "Attach") || slice_starts(line, "@") || slice_is(line, "^C");
}

static void parse(const void *has_stacks, struct sink *sink)
{
    struct reader reader = {sink, *(const bool *)has_stacks};
    for (struct slice line, bucket; sink_line(sink, &line);) {
        if (is_entry(line)) {
            if (reader.in_keys)
                sink_cut_off(sink);
            sink_truncate(sink, 0);
            sink->metric = sink_metric(sink, slice_take_until(&line, '['), SLICE(""));
            reader.in_keys = true;
            reader.in_histogram = false;
            reader.keys.count = reader.has_empty_key = 0;
            read_keys(&reader, line);
        } else if (reader.in_keys && is_one_of(slice_at(line, 0), ",]")) {
            read_keys(&reader, line);
        } else if (reader.in_keys && is_frame(sink, line)) {
            sink_push_line(sink, line, read_frame);
        } else if (reader.in_histogram && slice_last(line) == '|' && slice_cut(line, " |", &bucket, NULL)) {
            emit_value(sink, bucket);
        } else if (slice_ends(line, " events") && slice_take(&line, "Lost ")) {
            uint64_t lost = 0;
            slice_to_u64(slice_take_word(&line), &lost);
            sink_count_lost(sink, lost);
        } else if (line.size && !is_furniture(line)) {
            sink_unreadable(sink);
        }
    }
    if (reader.in_keys)
        sink_cut_off(sink);
    free(reader.keys.items);
}

const struct format format_bpftrace = {
    .name = "bpftrace",
    .summary = "bpftrace maps",
    .is_telling = is_telling,
    .open = open_input,
    .starts_record = starts_record,
    .parse = parse,
};
