/* Text that never moves and is freed all at once. All zeros is an empty arena. */
#pragma once

#include "core/alloc.h"
#include "core/slice.h"

struct arena {
    VEC(char *) blocks;
    char *free;
    size_t left;
};

/* Returns a copy of the text, with a NUL after it. The arena owns the copy. */
struct slice arena_copy(struct arena *arena, struct slice text);
void arena_free(struct arena *arena);
