/* Numbers the callees of each caller from 1, in the order in which they are first seen. The packed form stores these
 * small numbers in place of frames, because they compress better. */
#pragma once

#include "core/alloc.h"
#include "core/map.h"

/* Most callers have few callees. Keeping those side by side takes less memory than a map, and fewer cache misses. */
enum { NEAR_CALLEES = 8 };

struct callees {
    uint32_t *counts;               /* by caller */
    uint32_t (*near)[NEAR_CALLEES]; /* by caller: its first callees, each plus 1, so that 0 means an empty slot */
    struct map rest;                /* the numbers of all other callees, by callees_key() */
};

static inline struct callees callees_new(size_t caller_count)
{
    return (struct callees){NEW_ARRAY(uint32_t, caller_count),
                            alloc_zeroed(caller_count, sizeof(uint32_t[NEAR_CALLEES]))};
}

static inline void callees_free(struct callees *callees)
{
    free(callees->counts);
    free(callees->near);
    map_free(&callees->rest);
}

static inline uint64_t callees_key(uint32_t caller, uint32_t callee)
{
    return (uint64_t)caller << 32 | callee;
}

/* The two prefetch functions load what a later callees_find_or_add() will read, so that many look-ups can wait for
 * memory at once. Call this one first. callees_prefetch_call() is worth its cost only if callees_are_many(), that is,
 * once the map has outgrown the processor's cache. */
__attribute__((always_inline)) static inline void callees_prefetch_caller(const struct callees *callees,
                                                                          uint32_t caller)
{
    __builtin_prefetch(&callees->near[caller]);
    __builtin_prefetch(&callees->counts[caller]);
}

static inline bool callees_are_many(const struct callees *callees)
{
    return callees->rest.slot_count >= 1 << 16;
}

__attribute__((always_inline)) static inline void callees_prefetch_call(const struct callees *callees, uint32_t caller,
                                                                        uint32_t callee)
{
    if (callees->counts[caller] >= NEAR_CALLEES)
        map_prefetch(&callees->rest, callees_key(caller, callee));
}

/* Returns the callee's number. A callee that is new to this caller is given the next number, and 0 is returned. */
static inline uint32_t callees_find_or_add(struct callees *callees, uint32_t caller, uint32_t callee)
{
    /* With no early exit, the compiler makes a few vector instructions of this loop. */
    uint32_t *near = callees->near[caller], *count = &callees->counts[caller], number = 0;
    for (uint32_t i = 0; i < NEAR_CALLEES; i++)
        number |= near[i] == callee + 1 ? i + 1 : 0;
    if (number)
        return number;
    if (*count < NEAR_CALLEES) {
        near[(*count)++] = callee + 1;
        return 0;
    }
    uint64_t call = callees_key(caller, callee);
    number = map_get(&callees->rest, call);
    if (!number)
        map_put(&callees->rest, call, ++*count);
    return number;
}
