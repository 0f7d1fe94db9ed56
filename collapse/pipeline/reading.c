#include "collapse/pipeline/reading.h"

#include "collapse/pipeline/blocks.h"

enum { SIZE_WORTH_THREADS = 1 << 20 };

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

bool reading_run(struct input *input, const struct head *head, struct source *source, struct sink *sink,
                 bool may_use_threads)
{
    const struct format *format = input->format;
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
