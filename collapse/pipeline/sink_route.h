/* The side of a sink that readers do not see: where its lines come from and where its stacks go. */
#pragma once

#include "collapse/io/source.h"
#include "collapse/pipeline/input.h"

struct sink_route {
    struct input *input;
    struct source *source; /* NULL while reading a block: the driver then commits the batch */
    struct batch *batch;
    uint64_t committed_lines;
    bool in_traceback; /* the stray lines just read were part of a traceback */
    /* Scratch space for a name whose semicolons or newlines must be replaced. */
    struct buffer cleaned;
    const struct batch *reviewed;
    struct derived_stacks {
        struct sink *sink;
        struct batch batch;
    } * derived; /* NULL until it is asked for */
};

struct sink *sink_new(const struct read_options *options);
void sink_free(struct sink *sink);

/* Readies the sink for an input. */
void sink_begin_input(struct sink *sink, struct input *input);

/* These ready it to read a block of whole records, or the whole source, and to put what it finds in `batch`. */
void sink_begin_block(struct sink *sink, struct slice text, struct batch *batch);
void sink_begin_source(struct sink *sink, struct source *source, struct batch *batch);

/* Ends the current batch. When reading a whole source, this also commits it. Returns false if the sink has failed. */
bool sink_end(struct sink *sink);

/* Passes a batch to the format's `review`, and then commits it and any derived stacks to this sink's input. Another
 * sink may have filled the batch. */
bool sink_commit(struct sink *sink, struct batch *batch);

static inline uint64_t sink_line_in_batch(const struct sink *sink)
{
    return sink->lines.number - sink->route->committed_lines;
}
