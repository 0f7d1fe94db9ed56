/* The options for pprof's forms. */
#pragma once

#include "collapse/reader.h"

extern const struct family pprof_family;

/* The keys that --label names. */
static inline const string_list *pprof_wanted_labels(const struct sink *sink)
{
    return family_settings(sink->options, &pprof_family);
}
