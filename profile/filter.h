/* Filters on stacks and frames. All run in one pass, and each looks at a distinct name once. */
#pragma once

#include "core/options.h"
#include "profile/grouping.h"

struct filter_options {
    string_list focus, ignore, hide; /* POSIX extended regular expressions */
    string_list base, skip_after;    /* whole names */
    enum grouping grouping;
    unsigned max_depth; /* 0 for any */
    bool merge_recursion, strip_hex, reverse, normalize;
};

extern const struct option_spec filter_option_specs[];

void filter_apply(struct profile *profile, const struct filter_options *options);

/* By name: whether a valid pattern matches it, as for --focus. The caller frees the array. */
bool *filter_match(const struct profile *profile, const char *pattern);

void filter_options_free(struct filter_options *options);
