/* gperftools: the output of `pprof --text`, with or without --stacks, and the files that hold only addresses.
 *
 *     Total: 280 samples
 *     Stacks:
 *
 *     15       (00000000004012c7) /home/dev/demo/demo.c:13:hash_block
 *              (00000000004013f9) /home/dev/demo/demo.c:17:main
 */
#include "collapse/formats/pprof/samples.h"

static bool is_total(struct slice line)
{
    struct decimal total;
    return slice_take(&line, "Total: ") && decimal_parse(slice_take_word(&line), &total) &&
           slice_all(slice_trim(line), is_letter);
}

static enum match probe_text(const struct head *head)
{
    struct slice rest = probe_find(head, is_total);
    slice_take_line(&rest);
    struct slice next = slice_take_line(&rest);
    return slice_is(next, "Stacks:") || slice_holds(next, "% ") ? MATCH_CERTAIN : MATCH_NO;
}

/* `(ADDRESS) FILE:LINE:NAME` */
static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct slice name = line;
    slice_take_word(&name);
    for (struct slice rest = name; slice_cut(rest, ":", NULL, &rest);) {
        if ((slice_take_while(&rest, is_digit).size || slice_take(&rest, "?")) && slice_take(&rest, ":")) {
            name = rest;
            break;
        }
    }
    name = slice_trim_left(name);
    sink_push_text(sink, slice_is(name, "??") || !name.size ? SLICE("[unknown]") : name);
}

/* The stacks' values are exact, in bytes or samples, so the rounded table after them adds nothing. */
static void read_stacks(struct sink *sink)
{
    uint64_t value = 0;
    for (struct slice line;
         sink_line(sink, &line) && !slice_starts(line, "Leak") && !slice_holds(slice_first(line, 24), "% ");) {
        if (is_digit(slice_at(line, 0))) {
            if (sink->stack.count)
                sink_emit_reversed(sink, value);
            if (!slice_to_u64(slice_take_word(&line), &value))
                sink_fail(sink, "expected a count");
        }
        if (slice_starts(line = slice_trim_left(line), "("))
            sink_push_line(sink, line, read_frame);
        else if (line.size)
            sink_unreadable(sink);
    }
    if (sink->stack.count)
        sink_emit_reversed(sink, value);
}

static bool read_flat_row(struct sink *sink, struct slice line, uint64_t factor)
{
    struct quantity flat;
    if (!quantity_parse(slice_take_word(&line), false, &flat) || slice_last(slice_take_word(&line)) != '%')
        return false;
    for (int column = 0; column < 3; column++)
        slice_take_word(&line);
    sink_truncate(sink, 0);
    sink_push_text(sink, pprof_drop_inline_mark(slice_trim_left(line)));
    sink_emit_signed(sink, decimal_times(flat.number, factor), flat.is_negative);
    return true;
}

static void parse_text(const void *layout, struct sink *sink)
{
    struct quantity total = {0};
    for (struct slice line; sink_line(sink, &line);) {
        if (!total.factor && is_total(line)) {
            slice_take_word(&line);
            if (!quantity_parse(line, false, &total))
                total = (struct quantity){.factor = 1};
            struct slice type = total.dimension == DIMENSION_SIZE ? SLICE("space")
                                : total.dimension                 ? SLICE("delay")
                                                                  : slice_drop_word(&line);
            pprof_set_metric(sink, type, total.dimension);
        } else if (total.factor && slice_is(line, "Stacks:")) {
            read_stacks(sink);
            return;
        } else if (total.factor && line.size && !read_flat_row(sink, line, total.factor)) {
            sink_unreadable(sink);
        }
    }
}

const struct format format_gperftools_text = {
    .name = "gperftools",
    .summary = "gperftools: pprof --text, also with --stacks",
    .probe = probe_text,
    .parse = parse_text,
};

/* A CPU profile opens with the words 0 and 3, of either size and byte order. */
static bool is_binary_profile(struct slice bytes)
{
    for (size_t word = 4; word <= 8; word += 4) {
        size_t threes = 0, zeros = 0;
        for (size_t at = 0; at < 2 * word && bytes.size >= 5 * word; at++) {
            threes += bytes.data[at] == 3 && (at == word || at == 2 * word - 1);
            zeros += !bytes.data[at];
        }
        if (threes == 1 && zeros == 2 * word - 1)
            return true;
    }
    return false;
}

static enum match probe_addresses(const struct head *head)
{
    struct slice text = head->text, first = slice_take_line(&text);
    bool is_heap = slice_starts(first, "heap profile:") && !slice_holds(first, "@ heap/");
    bool is_other = slice_starts(first, "--- heapz") || slice_starts(first, "--- contentionz") ||
                    slice_starts(first, "--- threadz") || slice_is(first, "--- symbol");
    return is_heap || is_other || is_binary_profile(head->bytes) ? MATCH_CERTAIN : MATCH_NO;
}

const struct format format_gperftools_addresses = {
    .name = "gperftools-addresses",
    .probe = probe_addresses,
    .refusal =
        "this gperftools profile holds addresses, not names; symbolize it with `pprof --collapsed PROGRAM FILE`, "
        "or `go tool pprof -proto PROGRAM FILE`, and pass the output",
};
