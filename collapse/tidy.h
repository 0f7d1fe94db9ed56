/* Turns raw symbols into the names that a graph shows: demangled, and without offsets or arguments. All formats use
 * this, so that a function has the same name whichever profiler saw it. */
#pragma once

#include "collapse/sink.h"

/* Returns the symbol without a final offset such as `+0x1f`. */
struct slice tidy_drop_offset(struct slice symbol);

/* Returns the symbol without its Java signature, or its argument list and qualifiers: `f(int) const` becomes `f`. */
struct slice tidy_drop_arguments(struct slice symbol);

/* Sets the file and line from `FILE:LINE` or `FILE:LINE:COLUMN`. False, with nothing set, for any other text. */
bool tidy_read_location(struct slice location, struct frame_details *details);

/* Whether an address, in hex with or without `0x`, lies where 64-bit systems keep their kernel. */
static inline bool tidy_is_kernel_address(struct slice address)
{
    slice_take(&address, "0x");
    return address.size == 16 && slice_starts(address, "ffff") && !slice_is(address, "ffffffffffffffff");
}

/* Returns a module's path without a final ` (deleted)`, or an empty slice for `[unknown]`. */
struct slice tidy_module(struct slice path);

/* Appends the symbol to `out`, without its arguments, and demangled unless the options forbid that. */
void tidy_symbol(struct buffer *out, struct slice symbol, const struct read_options *options);

/* Tidies and interns a symbol, as module`symbol if the module is not empty. The result is cached. */
name_id tidy_name_in(struct sink *sink, struct slice module, struct slice symbol);

static inline name_id tidy_name(struct sink *sink, struct slice symbol)
{
    return tidy_name_in(sink, SLICE(""), symbol);
}

/* What tidy_push_chain() adds to a tidied symbol. A `mark` such as `_[k]` is not added if the symbol already ends in
 * it. */
struct dressing {
    struct slice prefix, mark;
    /* If set, a class name such as `Ljava/io/File` loses its `L`. */
    bool in_java;
    struct slice module;  /* of every frame */
    enum frame_kind kind; /* of the first; the others are inlined */
};

/* Tidies and pushes a symbol. A JIT's inline chain such as `a->b->c` becomes one frame for each method, with `_[i]` on
 * all but the first. Nothing is cached, so callers cache the frames themselves. */
void tidy_push_chain(struct sink *sink, struct slice symbol, struct dressing dressing);

/* Appends the name of a frame that has no symbol: `[libc.so.6]`, or `[unknown]` if the module is not known either. */
void tidy_nameless(struct buffer *out, struct slice module_path);

/* Takes the first method of a JIT's inline chain `a->b->c`. A name such as `operator->` is not a chain. */
struct slice tidy_take_inlined(struct slice *chain);

/* Interns the name that tidy_nameless() makes. */
name_id tidy_nameless_name(struct sink *sink, struct slice module_path);
