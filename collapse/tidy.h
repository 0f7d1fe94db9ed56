/* The one tidying of function names, for every format that has raw symbols. */
#pragma once

#include "collapse/sink.h"

/* Without a final `+0x1f`. */
struct slice tidy_drop_offset(struct slice symbol);

/* Without the final argument list and its qualifiers, or a Java signature. */
struct slice tidy_drop_arguments(struct slice symbol);

/* Sets the file and line from `FILE:LINE` or `FILE:LINE:COLUMN`. False, with nothing set, for any other text. */
bool tidy_read_location(struct slice location, struct frame_details *details);

/* Whether an address, in hex with or without `0x`, lies where 64-bit systems keep their kernel. */
static inline bool tidy_is_kernel_address(struct slice address)
{
    slice_take(&address, "0x");
    return address.size == 16 && slice_starts(address, "ffff") && !slice_is(address, "ffffffffffffffff");
}

/* The path of a module as a profiler prints it, or nothing if it says that it does not know. */
struct slice tidy_module(struct slice path);

/* Adds the symbol, demangled unless the options forbid it, and without arguments. */
void tidy_symbol(struct buffer *out, struct slice symbol, const struct read_options *options);

/* The name of the tidied symbol, as module`symbol if the module is not empty. */
name_id tidy_name_in(struct sink *sink, struct slice module, struct slice symbol);

static inline name_id tidy_name(struct sink *sink, struct slice symbol)
{
    return tidy_name_in(sink, SLICE(""), symbol);
}

/* What goes around a tidied symbol. A `mark` such as `_[k]` is not added twice. */
struct dressing {
    struct slice prefix, mark;
    bool in_java;
    struct slice module;  /* of every frame */
    enum frame_kind kind; /* of the first; the others are inlined */
};

/* Not cached. Pushes the symbol, or one frame for each method of an inline chain, with `_[i]` on those after the first.
 */
void tidy_push_chain(struct sink *sink, struct slice symbol, struct dressing dressing);

/* Adds what stands for a frame with no symbol: `[module]`, or `[unknown]` if that is empty too. */
void tidy_nameless(struct buffer *out, struct slice module_path);

/* Takes the first method of a JIT's inline chain `a->b->c`. A name such as `operator->` is not a chain. */
struct slice tidy_take_inlined(struct slice *chain);

name_id tidy_nameless_name(struct sink *sink, struct slice module_path);
