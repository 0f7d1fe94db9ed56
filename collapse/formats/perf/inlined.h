/* --inline, --context and --srcline, from the debugging information of the binaries themselves. */
#pragma once

#include "collapse/formats/perf/naming.h"
#include "collapse/symbols/store.h"

/* `by_default` says whether this kind of input gets them unasked. */
static inline bool perf_wants_inlines(const struct read_options *options, bool by_default)
{
    return !perf_options(options)->no_inlines && (by_default || perf_options(options)->inlines || options->context);
}

static inline bool perf_wants_lines(const struct read_options *options)
{
    return options->needs.caller_lines;
}

/* With the function that holds the address on top of the stack, pushes what was inlined there if `with_inlines`. Adds
 * every frame's source line if the output needs them all, and else the last frame's if `with_last_line`. */
void perf_push_inlined(struct sink *sink, struct binary *binary, uint64_t address, bool with_inlines,
                       bool with_last_line);

/* The same for a line of text, if its binary is still there and still has that symbol at that address. */
void perf_push_inlined_text(struct sink *sink, struct binaries *binaries, const struct perf_frame *frame,
                            bool is_caller, bool with_last_line);
