#include "core/arena.h"

enum { BLOCK_SIZE = 64 << 10 };

struct slice arena_copy(struct arena *arena, struct slice text)
{
    if (arena->left <= text.size) {
        arena->left = MAX(text.size + 1, (size_t)BLOCK_SIZE);
        arena->free = alloc_resize(NULL, arena->left, 1);
        VEC_NEXT(arena->blocks) = arena->free;
    }
    char *copy = arena->free;
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    arena->free += text.size + 1;
    arena->left -= text.size + 1;
    return (struct slice){copy, text.size};
}

void arena_free(struct arena *arena)
{
    VEC_EACH(block, arena->blocks)
        free(*block);
    free(arena->blocks.items);
    *arena = (struct arena){0};
}
