/* The side of a sink that readers do not see: where its lines come from and where its stacks go. */
#pragma once

#include "collapse/io/source.h"
#include "collapse/pipeline/input.h"

struct sink_route {
    struct input *input;
    struct source *source; /* NULL while reading a block: the driver then commits the batch */
    struct batch *batch;
    uint64_t committed_lines;
    bool in_traceback; /* the last stray lines were a trace's frames, with source lines between them */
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

/* Readies it for a block of whole records, or for the whole source. */
void sink_begin_block(struct sink *sink, struct slice text, struct batch *batch);
void sink_begin_source(struct sink *sink, struct source *source, struct batch *batch);

/* Completes the batch, and if it is of a source, commits it. */
bool sink_end(struct sink *sink);

/* Has the format review a batch, which any sink may have filled, and commits it to this sink's input. */
bool sink_commit(struct sink *sink, struct batch *batch);

static inline uint64_t sink_line_in_batch(const struct sink *sink)
{
    return sink->lines.number - sink->route->committed_lines;
}
