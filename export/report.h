/* A report: rows of functions with their weights, which any of several forms can write. docs/reports.md has the JSON.
 */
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

/* Callers and callees follow their function. */
struct report {
    const char *kind;
    const struct profile *profile;
    bool by_total; /* the weight that matters, where there is room for only one */
    VEC(struct report_row) rows;
    struct buffer verdict; /* sentences to put first, each on its own line; may be empty */
    bool has_failed;       /* the verdict */
};

void report_add(struct report *report, const struct functions *functions, struct function weights,
                enum report_role role);

/* Each fills a report that has its profile and `by_total`, and borrows the profile's names. */
void report_top(struct report *report, size_t count);
void report_callers(struct report *report, const char *pattern, size_t count);
void report_tree(struct report *report, double least_share);

void report_free(struct report *report);
