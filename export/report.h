/* A report: rows of functions with their weights. It can be written in any of the forms of report_forms.h, and
 * docs/usage.md describes the JSON. */
#pragma once

#include "core/buffer.h"
#include "profile/functions.h"

enum report_role { ROLE_FUNCTION, ROLE_CALLER, ROLE_CALLEE };

struct report_row {
    struct slice name;
    struct function weights;
    enum report_role role;
    size_t depth; /* in a call tree, from 0 */
};

/* To make a report, set `profile` and `by_total`, zero the rest, and call one of the functions that fill it. The rows
 * borrow their names from the profile. */
struct report {
    const char *kind; /* as the JSON names it: top, callers, tree or gate */
    const struct profile *profile;
    bool by_total;               /* rank by total and not by self weight, and show that where only one fits */
    VEC(struct report_row) rows; /* a function's callers and callees follow it */
    struct buffer verdict;       /* sentences to put first, each on its own line; may be empty */
    bool has_failed;             /* the regression gate found a regression */
};

/* Appends one row. */
void report_add(struct report *report, const struct functions *functions, struct function weights,
                enum report_role role);

/* Fills the report with the `count` heaviest functions or, in a differential, those that changed most. */
void report_top(struct report *report, size_t count);

/* Fills the report with the functions that match a valid pattern, each followed by its callers and callees. `count`
 * limits each of these lists. */
void report_callers(struct report *report, const char *pattern, size_t count);

/* Fills the report with the call tree, heaviest child first, without the nodes below this share of the total. */
void report_tree(struct report *report, double least_share);

void report_free(struct report *report);
