/* The functions that were inlined at an address, and their source lines, from DWARF. */
#pragma once

#include "collapse/symbols/binary.h"

/* The binary owns the strings. */
struct source_frame {
    const char *function; /* perhaps mangled; NULL for the first, which is the function that the address is in */
    const char *folder;   /* where the compiler ran, or NULL */
    const char *file;     /* NULL if not known */
    uint64_t line;
};

typedef VEC(struct source_frame) source_frames;

/* Replaces the contents of `frames` with the function that holds the address, followed by each call that was inlined
 * there, outermost first. There is always at least one frame. The binary must be loaded. Any thread may call this. */
void inlines_at(struct binary *binary, uint64_t address, bool with_lines, source_frames *frames);

void inline_index_free(struct inline_index *index);
