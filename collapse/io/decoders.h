/* Undoes compression, UTF-16 and byte order marks, which are recognised by their magic numbers. */
#pragma once

#include "collapse/io/source.h"

/* Returns a source that gives the decoded bytes, through as many layers as there are. It owns `source`, or is `source`
 * itself if there was nothing to decode. For an archive, or for compression that is not built in, the result is a
 * failed source whose error says how to unpack the file. */
struct source *decoders_apply(struct source *source);
