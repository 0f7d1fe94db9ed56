/* What pprof's forms have in common: sample types, labels, and values as its reports print them. */
#pragma once

#include "collapse/format.h"
#include "collapse/shapes/quantity.h"

/* Sample types in the order of their columns. All zeros is none. */
typedef VEC(struct metric_id) sample_types;

void pprof_add_type(struct sink *sink, sample_types *types, struct slice type, struct slice unit);

/* Frees the list, and gives the column to read, or SIZE_MAX if none is wanted. */
size_t pprof_choose_type(struct sink *sink, sample_types *types, size_t usual);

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
