/* What pprof's forms have in common: sample types, labels, and values as its reports print them. */
#pragma once

#include "collapse/formats/pprof/options.h"
#include "collapse/shapes/documents.h"
#include "collapse/syntax/quantity.h"

/* Sample types in the order of their columns. All zeros is none. */
typedef VEC(struct metric_id) sample_types;

void pprof_add_type(struct sink *sink, sample_types *types, struct slice type, struct slice unit);

/* Frees the list, and gives the column to read, or SIZE_MAX if none is wanted. `has_weight`, which may be NULL, tells
 * for each type whether any sample has a value: if the usual type has none, the last that has takes its place. */
size_t pprof_choose_type(struct sink *sink, sample_types *types, size_t usual, const bool *has_weight);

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

/* The root frames that --label asks for, of one sample. All zeros is none. */
struct labels {
    VEC(name_id) frames; /* in the options' order */
};

void pprof_add_label(struct sink *sink, struct labels *labels, struct slice key, struct slice value);

/* Pushes them, and clears them for the next sample. */
void pprof_push_labels(struct sink *sink, struct labels *labels);

/* A report names its one type above, and shows the unit only in its values. Sets the sink's metric. */
void pprof_set_metric(struct sink *sink, struct slice type, enum dimension dimension);

/* Drops ` (inline)`. */
struct slice pprof_drop_inline_mark(struct slice name);
