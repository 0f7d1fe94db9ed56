/* Numbers the callees of each caller from 1, in the order in which they are first seen, as the packed form does. */
#pragma once

#include "core/alloc.h"
#include "core/map.h"

/* Most callers have few callees. Keeping those side by side takes less memory than a map, and fewer cache misses. */
enum { NEAR_CALLEES = 7 };

struct callees {
    struct callee_list {
        uint32_t count, first[NEAR_CALLEES];
    } *lists;        /* by caller */
    struct map rest; /* by caller and callee */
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
    for (uint32_t i = 0; i < MIN(list->count, NEAR_CALLEES); i++)
        if (list->first[i] == callee)
            return i + 1;
    if (list->count < NEAR_CALLEES) {
        list->first[list->count++] = callee;
        return 0;
    }
    uint64_t call = (uint64_t)caller << 32 | callee;
    uint32_t number = map_get(&callees->rest, call);
    if (!number)
        map_put(&callees->rest, call, ++list->count);
    return number;
}
