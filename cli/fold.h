/* The work of stackcollapse and difffolded, from their options to their output. */
#pragma once

#include "cli/command.h"
#include "export/writers.h"

/* All zeros asks for folded text. */
struct fold_options {
    const struct writer *writer; /* NULL unless --to names one */
    unsigned top;                /* the rows of a table of functions */
    enum { BY_DEFAULT, BY_SELF, BY_TOTAL } by;
    const char *callers;
    double tree_share; /* the least that a call tree shows; 0 for no tree */
    bool has_gate;
    double allowed_growth; /* by the gate, as a share of Before's total */
    bool info;
};

extern const struct option_spec fold_option_specs[];

void fold_inputs(struct command *command, const struct fold_options *options);
