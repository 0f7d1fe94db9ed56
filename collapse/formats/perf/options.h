/* The options for perf's text and perf.data. */
#pragma once

#include "collapse/reader.h"

struct perf_options {
    bool kernel, jit, all, addrs, inlines, no_inlines;
    const char *symfs;
};

extern const struct family perf_family;

#define PERF_CURE_FOR_LOSS "with a larger buffer (perf record -m 64M)"

static inline const struct perf_options *perf_options(const struct read_options *options)
{
    return family_settings(options, &perf_family);
}
