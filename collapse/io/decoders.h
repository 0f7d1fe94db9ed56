/* Compression and byte order marks, known by their magic numbers. */
#pragma once

#include "collapse/io/source.h"

/* Takes over the source, and gives one with every such layer undone.
 * For an archive, or compression that is not built in, it gives a failed source that says how to unpack it. */
struct source *decoders_apply(struct source *source);
