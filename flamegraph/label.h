/* Fitting a name into a frame. docs/svg-format.md gives the rule, which the viewer follows too. */
#pragma once

#include "core/buffer.h"

/* Replaces `out` with the label, which is empty if there is no room. */
void label_fit(struct buffer *out, struct slice name, size_t columns, bool keep_start);
