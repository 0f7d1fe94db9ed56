/* What pprof's forms have in common: sample types, frames, and values as its reports print them. */
#pragma once

#include "collapse/formats/pprof/labels.h"
#include "collapse/shapes/documents.h"
#include "collapse/shapes/metric_columns.h"
#include "collapse/syntax/file_line.h"
#include "collapse/syntax/quantity.h"

/* A sample has a value for each type. All zeros is no types. */
struct sample_types {
    metric_columns columns; /* one for each type; after pprof_offer_types(), only those that are wanted */
    size_t count;
    bool counts_samples; /* the first type is `samples`, and the second what those samples weigh */
};

struct sample_value {
    uint64_t size;
    bool is_negative;
};

void pprof_add_type(struct sink *sink, struct sample_types *types, struct slice type, struct slice unit);

/* `has_weight`, which may be NULL, tells for each type whether any sample has a value: if the usual type has none, the
 * last that has takes its place as the default. */
void pprof_offer_types(struct sink *sink, struct sample_types *types, size_t usual, const bool *has_weight);

/* Weighs the wanted columns, given a value for each type. False if they all weigh nothing. */
bool pprof_weigh(struct sample_types *types, const struct sample_value *values);

/* A name that differs from its system name was made readable by the profiler. Any other may still be mangled. */
name_id pprof_function_name(struct sink *sink, struct slice name, struct slice system_name);

/* Whether a line is one of those that describe the profile above a report, or a message of pprof's own. */
bool pprof_is_preamble(struct slice line);

/* Whether a line is `Type: NAME`, and then the name. */
bool pprof_read_type_line(struct slice line, struct slice *type);

/* A row of the table `flat flat% sum% cum cum% name`. */
struct flat_row {
    struct quantity flat;
    struct slice rest;
    bool may_be_first;  /* its share is the sum of the shares so far */
    bool is_gperftools; /* which gives shares one decimal, where Go gives two to those of 1% or more */
};

bool pprof_read_flat_row(struct slice line, struct flat_row *row);

/* A report names its one type above, and shows the unit only in its values. Sets the sink's metric. */
void pprof_set_metric(struct sink *sink, struct slice type, enum dimension dimension);

/* Drops ` (inline)` or ` (partial-inline)`, and gives the kind that it stood for. */
enum frame_kind pprof_drop_inline_mark(struct slice *name);

/* Moves the ` FILE:LINE` that -lines puts after a function to the details. False if there is none. */
bool pprof_drop_location(struct slice *name, struct frame_details *details);

/* The frame for a table's row. Its name keeps any location, since the table has a row for each. */
frame_id pprof_row_frame(struct sink *sink, struct slice name, enum frame_kind kind);
