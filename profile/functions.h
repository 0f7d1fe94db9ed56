/* A profile by function: what each weighs, and who calls it. All is of the metric that is shown. */
#pragma once

#include "profile/outline.h"
#include "profile/totals.h"

struct function {
    weight_t self[SIDE_COUNT], total[SIDE_COUNT]; /* a recursive call adds nothing to the total */
    uint32_t rank;                                /* in the outline */
};

typedef VEC(struct function) function_list;

/* It borrows the profile, whose frames must have no details. */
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

/* The direct callers and callees of a function. The total of each is the weight of the stacks in which that call
 * occurs. The self weight of a caller is the function's own under that caller. Recursion is left out. */
void functions_neighbours(const struct functions *functions, uint32_t rank, function_list *callers,
                          function_list *callees);

/* The size of the change between two sides. In an ordinary profile, that is the weight itself. */
static inline weight_t size_of_change(const weight_t *sides)
{
    return MAX(sides[AFTER], sides[BEFORE]) - MIN(sides[AFTER], sides[BEFORE]);
}

/* Largest change first. */
void functions_sort(function_list *list, bool by_total);
