/* C++ and Rust names as their programmers wrote them. */
#pragma once

#include "core/buffer.h"

/* Appends a `_Z…` or `_R…` symbol in readable form, without its arguments. For any other symbol, or one that cannot be
 * demangled, it appends nothing and returns false. */
bool demangle(struct buffer *out, struct slice symbol);

/* A C++ demangler leaves escapes such as `$LT$` and a `::h…` hash in a Rust name. This appends the name with the
 * escapes decoded and the hash removed. It appends any other name unchanged. */
void demangle_rust_remains(struct buffer *out, struct slice symbol);
