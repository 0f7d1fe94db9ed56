/* The threaded driver, for formats whose records can be found from any place in the input.
 *
 * Each thread reads a block and parses the whole records in it. Blocks are then committed in order, by whichever
 * thread completes the next one due; it also parses the record that straddles two blocks. So there is one tree,
 * and the result is that of a single thread. */
#pragma once

#include "collapse/pipeline/sink_route.h"

/* Reads the whole source into the input. The calling thread uses `sink`, and the other threads make their own. */
bool blocks_read(struct input *input, struct source *source, struct sink *sink, unsigned threads);
