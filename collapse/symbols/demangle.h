/* C++ and Rust names as their programmers wrote them. */
#pragma once

#include "core/buffer.h"

/* Adds a `_Z…` or `_R…` name in readable form, without its arguments. False, adding nothing, for any other. */
bool demangle(struct buffer *out, struct slice symbol);

/* Adds a name, decoding the `$LT$` escapes and dropping the `::h…` hash that C++ demanglers leave in a Rust name. */
void demangle_rust_remains(struct buffer *out, struct slice symbol);
