/* The options that filter stacks and frames. A pattern is tried once on each distinct name, however often it occurs. */
#pragma once

#include "core/options.h"
#include "profile/grouping.h"

struct filter_options {
    string_list focus, ignore, hide; /* POSIX extended regular expressions */
    string_list base, skip_after;    /* whole names */
    enum grouping grouping;
    unsigned max_depth; /* 0 for no limit */
    bool merge_recursion, strip_hex, reverse, normalize;
};

extern const struct option_spec filter_option_specs[];

/* Changes the profile in place, as the options ask. The patterns must be valid. */
void filter_apply(struct profile *profile, const struct filter_options *options);

/* Returns an array by name_id that says which names the pattern matches, by the rules of --focus. The pattern must be
 * valid. The caller frees the array. */
bool *filter_match(const struct profile *profile, const char *pattern);

/* Frees the lists, but not the strings in them. */
void filter_options_free(struct filter_options *options);
