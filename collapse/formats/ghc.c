/* GHC's .prof, from +RTS -p. With -P the last two columns are there, and the weights are exact and not percentages:
 *
 *     COST CENTRE  MODULE  SRC         no.  entries  %time %alloc   %time %alloc  ticks     bytes
 *     MAIN         MAIN    <built-in>  168        0    2.6    0.0   100.0  100.0    510    456096
 */
#include "collapse/format.h"
#include "collapse/shapes/indented_tree.h"

enum { TIME, ALLOCATION, TICKS };

static bool is_title(struct slice line)
{
    return slice_holds(line, "Time and Allocation Profiling Report");
}

static bool is_tree_heading(struct slice line)
{
    return slice_starts(line, "COST CENTRE") && slice_holds(line, " entries ");
}

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_title) || probe_for_line(head, is_tree_heading) ? MATCH_CERTAIN : MATCH_NO;
}

static void read_rows(struct sink *sink, bool is_exact, size_t metric, uint64_t tick_us)
{
    size_t after = (is_exact ? 1 : 3) - (metric == ALLOCATION); /* columns that follow the one wanted */
    uint64_t factor = !is_exact ? 10 : metric == TIME ? tick_us : 1;
    struct indented_tree tree = {sink, .decimals = !is_exact};
    for (struct slice line; sink_line(sink, &line);) {
        size_t indent = slice_indent(line);
        struct slice name = slice_take_word(&line), module = slice_take_word(&line);
        struct decimal weight = {0}, number;
        size_t numbers = 0;
        for (; decimal_parse(slice_drop_word(&line), &number); numbers++)
            weight = numbers == after ? number : weight;
        if (numbers >= (is_exact ? 8 : 6)) {
            buffer_set(&sink->text, module);
            buffer_add_byte(&sink->text, '.');
            buffer_add(&sink->text, name);
            indented_tree_add(&tree, indent, sink_name(sink, buffer_slice(&sink->text)), decimal_times(weight, factor));
        } else if (name.size) {
            sink_unreadable(sink);
        }
    }
    indented_tree_end(&tree);
}

static void parse(const void *layout, struct sink *sink)
{
    uint64_t tick_us = 1000;
    struct slice line, tick;
    do {
        if (!sink_line(sink, &line)) {
            sink_fail(sink, "the report ends before its tree of cost centres");
            return;
        }
        if (slice_cut(line, " ticks @ ", NULL, &tick) && slice_to_u64(slice_take_word(&tick), &tick_us) &&
            slice_starts(tick, " ms"))
            tick_us *= 1000;
    } while (!is_tree_heading(line));
    bool is_exact = slice_ends(line, "bytes");
    const struct metric_id metrics[] = {
        [TIME] = sink_metric(sink, SLICE("time"), slice_of(is_exact ? "microseconds" : "percent")),
        [ALLOCATION] = sink_metric(sink, SLICE("alloc"), slice_of(is_exact ? "bytes" : "percent")),
        [TICKS] = sink_metric(sink, SLICE("ticks"), SLICE("ticks")),
    };
    size_t count = is_exact ? 3 : 2,
           metric = sink_choose_metric(sink, metrics, count, is_exact && sink->options->samples ? TICKS : TIME);
    if (metric < count)
        read_rows(sink, is_exact, metric, tick_us);
}

const struct format format_ghc = {
    .name = "ghc",
    .summary = "GHC's .prof",
    .aliases = "ghcprof",
    .probe = probe,
    .parse = parse,
};
