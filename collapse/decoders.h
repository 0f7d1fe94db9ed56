/* Compression and byte order marks, known by their magic numbers. */
#pragma once

#include "collapse/source.h"

/* Takes over the source, and gives one with every such layer undone. */
struct source *decoders_apply(struct source *source);
