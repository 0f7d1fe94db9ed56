/* The one tidying of function names, for every format that has raw symbols. */
#pragma once

#include "collapse/sink.h"

/* Without a final `+0x1f`. */
struct slice tidy_drop_offset(struct slice symbol);

/* Without the final argument list and its qualifiers, or a Java signature. */
struct slice tidy_drop_arguments(struct slice symbol);

/* Adds the symbol, demangled unless the options forbid it, and without arguments. */
void tidy_symbol(struct buffer *out, struct slice symbol, const struct read_options *options);

/* The name of the tidied symbol. */
name_id tidy_name(struct sink *sink, struct slice symbol);

/* Adds what stands for a frame with no symbol: `[module]`, or `[unknown]` if that is empty too. */
void tidy_nameless(struct buffer *out, struct slice module_path);

/* Takes the first method of a JIT's inline chain `a->b->c`. A name such as `operator->` is not a chain. */
struct slice tidy_take_inlined(struct slice *chain);

/* `Ljava/lang/Thread;` without its `L`. */
struct slice tidy_java_class(struct slice symbol);
