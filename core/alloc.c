#include "core/alloc.h"

#include "core/cleanup.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void out_of_memory(void)
{
    fputs("error: out of memory\n", stderr);
    cleanup_now();
    _exit(1); /* not exit(): other threads may still be running */
}

void *allocated(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void *alloc_zeroed(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

void *alloc_resize(void *memory, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory();
    return allocated(realloc(memory, bytes ? bytes : 1));
}

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    *capacity = MAX(needed, *capacity * 2 + 8);
    return alloc_resize(items, *capacity, item_size);
}

void *vec_zero_to(void *items, size_t *count, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *count)
        return items;
    if (needed > *capacity)
        items = vec_grow(items, capacity, needed, item_size);
    memset((char *)items + *count * item_size, 0, (needed - *count) * item_size);
    *count = needed;
    return items;
}
