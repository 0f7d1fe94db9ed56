/* --label, which makes root frames of the labels on samples, and the family of pprof's forms that share it. */
#pragma once

#include "collapse/reader.h"

extern const struct family pprof_family;

/* The keys that --label names. */
static inline const string_list *pprof_wanted_labels(const struct sink *sink)
{
    return family_settings(sink->options, &pprof_family);
}

/* The root frames of one sample. All zeros is none. */
struct labels {
    VEC(name_id) frames; /* in the options' order */
    struct map reported; /* the keys that the family's summary is known to have */
};

void pprof_add_label(struct sink *sink, struct labels *labels, struct slice key, struct slice value);

/* Pushes them, and clears them for the next sample. */
void pprof_push_labels(struct sink *sink, struct labels *labels);

void pprof_free_labels(struct labels *labels);

/* The family's summary: the keys of all labels in all inputs. */
struct label_summary {
    VEC(name_id) keys;
    struct map has_key;
};

/* Each form's `finish`. It has --label checked even if the input has no labels at all. */
void pprof_expect_labels(void *plan, struct sink *sink);

/* The family's `conclude`. It fails if --label names a key that no sample has. */
void pprof_check_labels(void *summary, struct profile *profile, const struct read_options *options, struct diag *diag);
