/* Numbers the callees of each caller from 1, in the order in which they are first seen, as the packed form does. */
#pragma once

#include "core/alloc.h"
#include "core/map.h"

/* Most callers have few callees. Keeping those side by side takes less memory than a map, and fewer cache misses. */
enum { NEAR_CALLEES = 8 };

struct callees {
    uint32_t *counts;               /* by caller */
    uint32_t (*near)[NEAR_CALLEES]; /* by caller: its first callees, each plus one, so that an empty place is none */
    struct map rest;                /* by caller and callee */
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

/* Two steps towards a later callees_find_or_add(), so that many can wait for memory at once. The second pays only once
 * the callees are too many for the processor's cache. */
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

/* Gives the callee's number, or 0 if it is new, in which case it has one from now on. */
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
