/* The option --label, which turns the labels on samples into root frames. All of pprof's formats share it, as one
 * family. */
#pragma once

#include "collapse/reader.h"

extern const struct family pprof_family;

/* The keys that --label names. */
static inline const string_list *pprof_wanted_labels(const struct sink *sink)
{
    return family_settings(sink->options, &pprof_family);
}

/* The root frames that one sample's labels make. All zeros is an empty set. */
struct labels {
    VEC(name_id) frames; /* one for each --label, in order; NO_NAME if the sample lacks it */
    struct map reported; /* the keys that were already added to the family's summary */
};

/* Records one label of the current sample. If --label names its key, it becomes the frame `KEY=VALUE`. */
void pprof_add_label(struct sink *sink, struct labels *labels, struct slice key, struct slice value);

/* Pushes the sample's label frames, and clears them for the next sample. */
void pprof_push_labels(struct sink *sink, struct labels *labels);

/* The same for a stack that is being pushed leaf first, once all its functions are there. */
void pprof_push_labels_reversed(struct sink *sink, struct labels *labels);

void pprof_free_labels(struct labels *labels);

/* The `finish` of each of these formats. It makes the family's summary exist, so that --label is checked even if the
 * input has no labels at all. */
void pprof_expect_labels(void *plan, struct sink *sink);
