/* The packed form of a tree, which an SVG carries. docs/svg-format.md specifies it. */
#pragma once

#include "core/outline.h"

enum { PACKED_VERSION = 1 };

/* Adds the deflated form to `out`. `fills` holds a number for each of the outline's sorted names. */
void packed_write(const struct outline *outline, const uint32_t *fills, unsigned threads, struct buffer *out);
