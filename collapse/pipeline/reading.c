#include "collapse/pipeline/reading.h"

#include "collapse/pipeline/blocks.h"

enum { SIZE_WORTH_THREADS = 1 << 20 };

static bool is_large(const struct source *source, const struct head *head)
{
    return source->file_size ? source->file_size >= SIZE_WORTH_THREADS : !head->is_whole;
}

static bool read_stream(struct input *input, struct source *source, struct sink *sink, struct batch *batch)
{
    sink_begin_source(sink, source, batch);
    input->format->parse(input->plan, sink);
    /* The source's error is checked first, since any complaint of the reader's would only be a result of it. */
    return source_check(source, input->accounts.diag) && input->accounts.diag->status == EXIT_OK && sink_end(sink);
}

/* `open` and `finish` read no lines, but their notes and errors need a batch too. */
static bool open_format(struct input *input, const struct head *head, struct sink *sink, struct batch *batch)
{
    sink_begin_block(sink, SLICE(""), batch);
    input->plan = input->format->open ? input->format->open(head, sink) : NULL;
    return sink_commit(sink, batch);
}

static bool finish_format(struct input *input, struct sink *sink, struct batch *batch)
{
    sink_begin_block(sink, SLICE(""), batch);
    if (input->format->finish)
        input->format->finish(input->plan, sink);
    return sink_commit(sink, batch) && !sink->failed;
}

bool reading_run(struct input *input, const struct head *head, struct source *source, struct sink *sink,
                 bool may_use_threads)
{
    const struct format *format = input->format;
    unsigned workers = may_use_threads ? workers_for(sink->options, is_large(source, head)) : 1;
    struct batch batch = {0};
    sink_begin_input(sink, input);
    if (sink->options->prefix_file)
        input->prefix = sink_describe(sink, sink_name(sink, slice_of(input->accounts.name)),
                                      &(struct frame_details){.kind = KIND_TASK});
    bool ok = open_format(input, head, sink, &batch) &&
              (format->starts_record ? blocks_read(input, source, sink, workers)
                                     : read_stream(input, source, sink, &batch)) &&
              finish_format(input, sink, &batch) && input_finish(input);
    (format->close ? format->close : free)(input->plan);
    batch_free(&batch);
    return ok;
}
