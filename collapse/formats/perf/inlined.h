/* --inline, --context and --srcline, from the debugging information of the binaries themselves. */
#pragma once

#include "collapse/formats/perf/naming.h"
#include "collapse/symbols/store.h"

/* Whether to add inlined functions. `by_default` says whether this kind of input gets them without --inline. */
static inline bool perf_wants_inlines(const struct read_options *options, bool by_default)
{
    return !perf_options(options)->no_inlines && (by_default || perf_options(options)->inlines || options->context);
}

static inline bool perf_wants_lines(const struct read_options *options)
{
    return options->needs.caller_lines;
}

/* Pushes the functions that were inlined at an address, if `with_inlines`. The function that holds the address must be
 * on top of the stack already. If the output needs the source lines of all frames, they are all added. Otherwise only
 * the last frame gets its line, and only if `with_last_line`. */
void perf_push_inlined(struct sink *sink, struct binary *binary, uint64_t address, bool with_inlines,
                       bool with_last_line);

/* The same for a frame from the text of `perf script`. It does nothing unless the binary is still at its path and still
 * has that symbol at that address. `is_caller` says that the address is a return address. */
void perf_push_inlined_text(struct sink *sink, struct binaries *binaries, const struct perf_frame *frame,
                            bool is_caller, bool with_last_line);
