/* Go's goroutine dumps: debug=2, panics and SIGQUIT. Each goroutine counts once.
 *
 *     goroutine 1 [running]:
 *     main.(*T).checkout(0x3?, {0x3e041fb20ae0?})
 *     	example.com/shop/main.go:133 +0x1d
 */
#include "collapse/formats/pprof/samples.h"
#include "collapse/syntax/noise.h"
#include "collapse/syntax/prefixes.h"

/* From Go 1.27, a goroutine's labels may follow its state: `[sleep] {tenant: a}:`. */
static bool is_header(struct slice line)
{
    return slice_take(&line, "goroutine ") && slice_take_while(&line, is_digit).size &&
           (slice_ends(line, "]:") || (slice_ends(line, "}:") && slice_holds(line, "] {")));
}

static bool starts_record(const void *plan, struct slice previous, struct slice line)
{
    return is_header(line);
}

struct reader {
    struct sink *sink;
    bool in_goroutine;
    /* The function on the previous line. It becomes a frame only if a source line follows, since the program's own
     * output can be mixed in. */
    struct slice call;
    struct labels labels;
};

/* A key or value is in quotes if it holds more than letters and digits. */
static struct slice take_label_part(struct slice *text, char separator)
{
    *text = slice_trim_left(*text);
    if (!slice_take(text, "\""))
        return slice_take_until(text, separator);
    struct slice part = slice_take_until(text, '"');
    slice_take_until(text, separator);
    return part;
}

static void end_goroutine(struct reader *reader)
{
    struct sink *sink = reader->sink;
    pprof_push_labels_reversed(sink, &reader->labels);
    if (reader->in_goroutine)
        sink_emit_reversed(sink, 1);
    reader->in_goroutine = false;
    reader->call.size = 0;
}

static void begin_goroutine(struct reader *reader, struct slice line)
{
    end_goroutine(reader);
    reader->in_goroutine = true;
    struct slice rest = line, name = slice_take_word(&rest);
    reader->sink->thread = sink_thread(reader->sink, name, slice_take_word(&rest), SLICE(""));
    if (!slice_drop_suffix(&line, "}:") || !slice_cut(line, "] {", NULL, &line))
        return;
    while (line.size) {
        struct slice key = take_label_part(&line, ':');
        pprof_add_label(reader->sink, &reader->labels, key, take_label_part(&line, ','));
    }
}

static bool read_source_line(struct slice line, struct frame_details *details)
{
    slice_cut(line, " +0x", &line, NULL);
    slice_cut(line, " fp=0x", &line, NULL);
    return is_blank(slice_at(line, 0)) && file_line_parse(slice_trim_left(line), details) &&
           !noise_is_trace_frame(slice_between(line.data, slice_end(details->file) + 1));
}

static bool read_call(struct slice line, struct slice *call)
{
    struct slice name;
    if (slice_last(line) != ')' || !slice_cut_last(line, "(", &name, NULL) || !slice_all(name, is_not_blank))
        return false;
    *call = name;
    return true;
}

static bool is_furniture(struct slice line)
{
    static const char *const starts[] = {
        "panic: ",      "fatal error: ",  "SIG",   "PC=", "[signal ", "[originating from",
        "exit status ", "runtime stack:", "-----", NULL};
    if (starts_with_any(line, starts))
        return true;
    return slice_take_word(&line).size && slice_starts(slice_take_word(&line), "0x") && !line.size; /* a register */
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {sink};
    pprof_set_metric(sink, SLICE("goroutine"), DIMENSION_NONE);
    for (struct slice line; sink_line(sink, &line);) {
        struct frame_details details = {0};
        if (read_source_line(line, &details)) {
            if (reader.in_goroutine && reader.call.size)
                sink_push(sink, sink_describe(sink, sink_name(sink, reader.call), &details));
            reader.call.size = 0;
        } else if (is_header(line)) {
            begin_goroutine(&reader, line);
        } else if (slice_starts(line, "created by ")) {
            /* This also leaves out the stacks of ancestors, which GODEBUG can add after this line. */
            end_goroutine(&reader);
        } else if (slice_starts(line, "...") && slice_ends(line, "elided...")) {
            if (reader.in_goroutine)
                sink_push_text(sink, SLICE("[frames elided]"));
        } else if (line.size && !read_call(line, &reader.call)) {
            (is_furniture(line) ? sink_pass_over : sink_unreadable)(sink);
        }
    }
    end_goroutine(&reader);
    pprof_free_labels(&reader.labels);
}

const struct format format_go_dump = {
    .name = "go-dump",
    .summary = "Go's goroutine dumps: debug=2, panics and SIGQUIT",
    .standing = STANDING_DUMP,
    .is_telling = is_header,
    .starts_record = starts_record,
    .parse = parse,
    .finish = pprof_expect_labels,
    .family = &pprof_family,
};
