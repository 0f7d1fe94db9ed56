/* Numbers the callees of each caller from 1, in the order in which they are first seen, as the packed form does. */
#pragma once

#include "core/alloc.h"
#include "core/map.h"

/* Most callers have few callees. Keeping those side by side takes less memory than a map, and fewer cache misses. */
enum { NEAR_CALLEES = 7 };

struct callees {
    struct callee_list {
        uint32_t count;
        uint32_t first[NEAR_CALLEES]; /* each callee plus one, so that an empty place matches none */
    } * lists;                        /* by caller */
    struct map rest;                  /* by caller and callee */
};

static inline struct callees callees_new(size_t caller_count)
{
    return (struct callees){NEW_ARRAY(struct callee_list, caller_count)};
}

static inline void callees_free(struct callees *callees)
{
    free(callees->lists);
    map_free(&callees->rest);
}

/* Gives the callee's number, or 0 if it is new, in which case it has one from now on. */
static inline uint32_t callees_find_or_add(struct callees *callees, uint32_t caller, uint32_t callee)
{
    struct callee_list *list = &callees->lists[caller];
    /* Looking at every place is faster than stopping at one that the processor cannot predict. */
    uint32_t number = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < NEAR_CALLEES; i++)
        number += (list->first[i] == callee + 1) * (i + 1);
    if (number)
        return number;
    if (list->count < NEAR_CALLEES) {
        list->first[list->count++] = callee + 1;
        return 0;
    }
    uint64_t call = (uint64_t)caller << 32 | callee;
    number = map_get(&callees->rest, call);
    if (!number)
        map_put(&callees->rest, call, ++list->count);
    return number;
}
