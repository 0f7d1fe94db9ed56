/* What pprof's forms have in common: sample types, frames, and values as its reports print them. */
#pragma once

#include "collapse/formats/pprof/labels.h"
#include "collapse/shapes/documents.h"
#include "collapse/shapes/metric_columns.h"
#include "collapse/syntax/file_line.h"
#include "collapse/syntax/quantity.h"

/* The types of a profile, such as cpu/nanoseconds. A sample has a value for each. All zeros is an empty list. */
struct sample_types {
    metric_columns columns; /* one for each type; after pprof_offer_types(), only those that are wanted */
    size_t count;
    bool counts_samples; /* the first type counts samples, and the second is what they weigh */
};

struct sample_value {
    uint64_t size;
    bool is_negative;
};

void pprof_add_type(struct sink *sink, struct sample_types *types, struct slice type, struct slice unit);

/* Offers the types as metrics, with `usual` as the default. `has_weight`, which may be NULL, says for each type whether
 * any sample has a value. If the usual type has none, the default is the last type that has. */
void pprof_offer_types(struct sink *sink, struct sample_types *types, size_t usual, const bool *has_weight);

/* Sets the weights of the wanted columns, given a value for each type. Returns false if they all weigh nothing. */
bool pprof_weigh(struct sample_types *types, const struct sample_value *values);

/* Interns a function's name, and demangles it if needed. A name that differs from its system name was already made
 * readable by the profiler. */
name_id pprof_function_name(struct sink *sink, struct slice name, struct slice system_name);

/* Whether a line is one of those that describe the profile above a report, or a message of pprof's own. */
bool pprof_is_preamble(struct slice line);

/* If a line is `Type: NAME`, sets `type` to the name and returns true. */
bool pprof_read_type_line(struct slice line, struct slice *type);

/* A row of the table `flat flat% sum% cum cum% name`. */
struct flat_row {
    struct quantity flat;
    struct slice rest;
    bool may_be_first;  /* its flat% equals its sum%, as in a table's first row */
    bool is_gperftools; /* its percentages have one decimal; Go gives two from 1% up */
};

bool pprof_read_flat_row(struct slice line, struct flat_row *row);

/* Sets the sink's metric for a text report, which names its type in the preamble but shows the unit only in its
 * values. */
void pprof_set_metric(struct sink *sink, struct slice type, enum dimension dimension);

/* Drops ` (inline)` or ` (partial-inline)`, and gives the kind that it stood for. */
enum frame_kind pprof_drop_inline_mark(struct slice *name);

/* Removes the ` FILE:LINE` that -lines puts after a function, and stores it in `details`. Returns false if there is
 * none. */
bool pprof_drop_location(struct slice *name, struct frame_details *details);

/* Returns the frame for a table's row. Any location stays in its name, since the table has a separate row for each. */
frame_id pprof_row_frame(struct sink *sink, struct slice name, enum frame_kind kind);
