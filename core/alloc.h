/* Allocation that ends the program when memory runs out, and growable arrays. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

_Noreturn void out_of_memory(void);

/* Wrap this around another library's allocation. It returns `memory`, or ends the program if that is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *memory);

__attribute__((returns_nonnull)) void *alloc_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *alloc_resize(void *memory, size_t count, size_t size);

#define NEW(type) ((type *)alloc_zeroed(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)alloc_zeroed(count, sizeof(type)))

/* A growable array. All zeros is an empty one. The macros evaluate `vec` more than once. */
#define VEC(...)                                                                                                       \
    struct {                                                                                                           \
        __VA_ARGS__ *items;                                                                                            \
        size_t count, capacity;                                                                                        \
    }

__attribute__((returns_nonnull)) void *vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size);
void *vec_zero_to(void *items, size_t *count, size_t *capacity, size_t needed, size_t item_size);

#define VEC_RESERVE(vec, needed)                                                                                       \
    ((vec).items && (needed) <= (vec).capacity                                                                         \
         ? (void)0                                                                                                     \
         : (void)((vec).items = vec_grow((vec).items, &(vec).capacity, needed, sizeof *(vec).items)))

/* Appends an item and stands for it, so that it can be assigned: `VEC_NEXT(list) = 3`. */
#define VEC_NEXT(vec) (*(VEC_RESERVE(vec, (vec).count + 1), &(vec).items[(vec).count++]))

/* Lengthens the array to at least `needed` items, with zeros. */
#define VEC_EXTEND(vec, needed)                                                                                        \
    ((vec).items = vec_zero_to((vec).items, &(vec).count, &(vec).capacity, needed, sizeof *(vec).items))

#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_EACH(item, vec)                                                                                            \
    for (__typeof__((vec).items[0]) *(item) = (vec).items; (item) && (item) < (vec).items + (vec).count; (item)++)
#define VEC_SORT(vec, compare) ((vec).count ? qsort((vec).items, (vec).count, sizeof *(vec).items, compare) : (void)0)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
