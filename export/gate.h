/* The regression gate, which judges whether After is worse than Before. docs/usage.md has the rules. */
#pragma once

#include "export/report.h"

struct gate {
    double allowed_growth;    /* as a share of Before's total */
    bool judges_shares;       /* Before was normalized */
    bool weights_are_samples; /* the user gave --samples, for a profile that has no unit */
};

/* Fills a report of a differential with a verdict, and with at most `count` functions and their callers. */
void gate_judge(struct report *report, const struct gate *gate, size_t count);
