/* A profile summed by function: what each weighs, and who calls it. All weights are in the shown metric. */
#pragma once

#include "profile/outline.h"
#include "profile/totals.h"

struct function {
    weight_t self[SIDE_COUNT], total[SIDE_COUNT]; /* a recursive call adds nothing to the total */
    uint32_t rank;                                /* the function's place in the outline's sorted names */
};

typedef VEC(struct function) function_list;

/* The weights of all functions. This borrows the profile, whose frames must have no details. */
struct functions {
    struct outline *outline;
    struct totals totals[SIDE_COUNT];
    function_list by_rank; /* the first is the root */
};

struct functions functions_of(const struct profile *profile);
void functions_free(struct functions *functions);

static inline struct slice functions_name(const struct functions *functions, uint32_t rank)
{
    return profile_text(functions->outline->profile, functions->outline->sorted.items[rank]);
}

/* Replaces the two lists with the direct callers and callees of a function, leaving out its calls to itself. An entry's
 * total is the weight of the stacks in which that call occurs. A caller's `self` is not its own: it is the self weight
 * that the function has when called from there. */
void functions_neighbours(const struct functions *functions, uint32_t rank, function_list *callers,
                          function_list *callees);

/* Returns the absolute difference between After and Before. In an ordinary profile, that is the weight itself. */
static inline weight_t size_of_change(const weight_t *sides)
{
    return MAX(sides[AFTER], sides[BEFORE]) - MIN(sides[AFTER], sides[BEFORE]);
}

/* Returns the change from Before to After as a signed percentage. Before must not be 0. */
static inline double percent_of_change(const weight_t *sides)
{
    return 100 * ((double)sides[AFTER] - (double)sides[BEFORE]) / (double)sides[BEFORE];
}

/* Sorts by size_of_change() of the total or the self weight, largest first. */
void functions_sort(function_list *list, bool by_total);
