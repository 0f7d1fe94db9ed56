/* Go's goroutine dumps: debug=2, panics and SIGQUIT. Each goroutine counts once.
 *
 *     goroutine 1 [running]:
 *     main.(*T).checkout(0x3?, {0x3e041fb20ae0?})
 *     	example.com/shop/main.go:133 +0x1d
 */
#include "collapse/formats/pprof/samples.h"

static bool is_header(struct slice line)
{
    return slice_take(&line, "goroutine ") && slice_take_while(&line, is_digit).size && slice_ends(line, "]:");
}

static enum match probe(const struct head *head)
{
    return probe_for_line(head, is_header);
}

static bool starts_record(const void *layout, struct slice previous, struct slice line)
{
    return is_header(line);
}

static void parse(const void *layout, struct sink *sink)
{
    bool in_goroutine = false;
    struct slice call = {0}; /* a frame only if a source line follows, since the program's own output can be mixed in */
    pprof_set_metric(sink, SLICE("goroutine"), DIMENSION_NONE);
    for (struct slice line; sink_line(sink, &line);) {
        if (!line.size)
            continue;
        if (call.size && is_blank(line.data[0]))
            sink_push_text(sink, call);
        call.size = 0;
        /* The ancestors that GODEBUG=tracebackancestors adds come after this too. */
        bool ends = is_header(line) || slice_starts(line, "created by ");
        if (ends && in_goroutine)
            sink_emit_reversed(sink, 1);
        if (ends)
            in_goroutine = is_header(line);
        else if (in_goroutine && slice_starts(line, "...") && slice_ends(line, "elided..."))
            sink_push_text(sink, SLICE("[frames elided]"));
        else if (in_goroutine && !is_blank(line.data[0]) && slice_last(line) == ')')
            slice_cut_last(line, "(", &call, NULL);
    }
    if (in_goroutine)
        sink_emit_reversed(sink, 1);
}

const struct format format_go_dump = {
    .name = "go-dump",
    .summary = "Go's goroutine dumps: debug=2, panics and SIGQUIT",
    .probe = probe,
    .starts_record = starts_record,
    .parse = parse,
};
