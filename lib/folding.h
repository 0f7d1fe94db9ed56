/* Writes a filtered profile in the forms of stackcollapse: folded text, a report or an export. */
#pragma once

#include "export/writers.h"
#include "lib/job.h"

/* The rows of a table of functions, unless --top gives a number. */
enum { USUAL_ROWS = 20 };

/* All zeros asks for folded text. */
struct fold_options {
    const struct writer *writer; /* NULL unless --to names one */
    unsigned top;                /* the rows of a table of functions */
    enum { BY_DEFAULT, BY_SELF, BY_TOTAL } by;
    const char *callers;
    double tree_share;     /* the smallest share of the total that --tree shows; 0 without --tree */
    bool has_gate;         /* --fail-above was given */
    double allowed_growth; /* its value, as a share of Before's total */
    bool info;
};

extern const struct option_spec fold_option_specs[];

/* The form that --to names, or else the one that the output's path implies. The path may be NULL. */
const struct writer *folding_writer(const struct fold_options *options, const char *path);

/* Fails if the options do not go together. `is_comparison` says whether the profile will have two sides. */
bool folding_check(const struct fold_options *options, const struct writer *writer, bool is_comparison,
                   struct diag *diag);

struct needs folding_needs(const struct fold_options *options, const struct writer *writer);

/* Writes the profile, and returns false on failure. If --fail-above finds a regression, this records that in the job's
 * diag, but still writes the report and returns true. */
bool folding_write(struct job *job, const struct profile *profile, const struct fold_options *options,
                   const struct writer *writer, struct output *output);
