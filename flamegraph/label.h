/* Fitting a name into a frame. docs/svg-format.md gives the rule, which the viewer follows too. */
#pragma once

#include "core/buffer.h"

/* Drops a final `_[k]`, `_[j]`, `_[i]` or `_[w]`, and gives its letter, or 0. */
char label_drop_mark(struct slice *name);

/* Replaces `out` with the label, which is empty if there is no room. */
void label_fit(struct buffer *out, struct slice name, size_t columns, bool keep_start);
