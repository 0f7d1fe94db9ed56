#include "collapse/reading.h"

#include "collapse/blocks.h"

enum { FIRST_HEAD_SIZE = 64 << 10, SIZE_WORTH_THREADS = 1 << 20 };

static struct head peek_head(struct source *source, size_t size)
{
    /* Exactly this size, so that a pipe is judged on the same bytes as a file. */
    struct slice peeked = source_peek(source, size + 1);
    struct head head = {slice_first(peeked, size), SLICE(""), peeked.size <= size};
    if (head.is_whole)
        head.text = head.bytes;
    else
        slice_cut_last(head.bytes, "\n", &head.text, NULL);
    return head;
}

static const struct format *find_format(struct source *source, const struct format *forced, struct head *head)
{
    for (size_t size = FIRST_HEAD_SIZE;; size = MIN(size * 16, (size_t)MAX_RECORD_SIZE + 1)) {
        *head = peek_head(source, size);
        bool wants_more = false;
        const struct format *format =
            forced ? format_confirm(forced, head, &wants_more) : format_detect(head, &wants_more);
        if (!wants_more || head->is_whole || size > MAX_RECORD_SIZE)
            return format;
    }
}

static bool is_large(const struct source *source, const struct head *head)
{
    return source->file_size ? source->file_size >= SIZE_WORTH_THREADS : !head->is_whole;
}

static bool read_stream(const struct format *format, const void *layout, struct source *source, struct sink *sink)
{
    struct batch batch = {0};
    sink_begin_source(sink, source, &batch);
    format->parse(layout, sink);
    /* A source that failed is the cause of whatever the reader then missed. */
    bool ok = source_check(source, sink->input->diag) && sink->input->diag->status == EXIT_OK && sink_end(sink);
    batch_free(&batch);
    return ok;
}

static bool refuse_unknown(const struct source *source, const struct head *head, struct diag *diag)
{
    struct slice rest = head->bytes;
    slice_take_while(&rest, is_space);
    if (!head->text.size && !head->is_whole)
        return diag_fail(diag, "%s: unknown format, or line 1 is longer than the limit of %d MiB", source->name,
                         MAX_RECORD_SIZE >> 20);
    struct slice first = slice_first(slice_take_line(&rest), 60);
    return diag_fail(diag, "%s: unknown format (name one with --format); it starts: %.*s", source->name,
                     SLICE_ARG(first));
}

/* Damage from editors and terminals that a reader would take for part of a name, and so go wrong without a word. */
static const char *find_damage(const struct head *head)
{
    struct slice text = slice_trim(slice_first(head->bytes, 16 << 10));
    if (slice_find_byte(text, 0) || is_one_of(slice_at(text, 0), "{<"))
        return NULL;
    if (!slice_find_byte(text, '\n') && slice_find_byte(text, '\r') && !slice_starts(text, "[{"))
        return "the lines end in carriage returns alone; convert them with tr '\\r' '\\n'";
    if (slice_holds(text, "\n\xc2\xa0") || slice_holds(text, "\n#0\xc2\xa0"))
        return "the lines are indented with no-break spaces, as in text copied from a web page";
    if (slice_holds(text, "#0  ") && slice_holds(text, "\x1b[m"))
        return "the text has a terminal's colour codes; in gdb, use `set style enabled off`";
    return NULL;
}

const struct format *reading_identify(struct source **source, const struct read_options *options, struct head *head,
                                      struct diag *diag)
{
    const struct format *format = find_format(*source, options->format, head);
    if (format && format->convert && format->probe(head)) {
        if (!format->convert(source, &format, options, diag))
            return NULL;
        find_format(*source, format, head);
    }
    if (!source_check(*source, diag) || (head->is_whole && (!head->bytes.size || slice_all(head->bytes, is_space))))
        return NULL;
    const char *refusal = format && format->refusal ? format->refusal : find_damage(head);
    if (refusal)
        diag_fail(diag, "%s: %s", (*source)->name, refusal);
    else if (!format)
        refuse_unknown(*source, head, diag);
    return refusal ? NULL : format;
}

bool reading_run(struct input *input, const struct format *format, const struct head *head, struct source *source,
                 struct sink *sink, bool may_use_threads)
{
    unsigned threads = may_use_threads ? threads_for(sink->options, is_large(source, head)) : 1;
    sink_begin_input(sink, input);
    if (sink->options->prefix_file)
        input->prefix = sink_name(sink, slice_of(input->name));
    void *layout = format->open ? format->open(head, input) : NULL;
    input->layout = layout;
    bool ok = format->starts_record ? blocks_read(format, layout, source, sink, threads)
                                    : read_stream(format, layout, source, sink);
    ok = ok && (!format->finish || format->finish(layout, input)) && input_finish(input);
    (format->close ? format->close : free)(layout);
    return ok;
}
