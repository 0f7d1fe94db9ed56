/* Fitting a name into a frame. docs/svg-format.md gives the rule, which the viewer follows too. */
#pragma once

#include "core/buffer.h"

/* Replaces the content of `out` with a label of at most `columns` columns, which is empty if there is no room. A long
 * name loses its arguments and leading namespaces first, or only its end if `keep_start` is set. */
void label_fit(struct buffer *out, struct slice name, size_t columns, bool keep_start);
