/* Finds a JSON profile among the lines of a log, and tells its kind by the keys at its top. */
#pragma once

#include "core/slice.h"

enum json_kind { JSON_NO_PROFILE, JSON_CPUPROFILE, JSON_TRACE, JSON_SPEEDSCOPE };

struct json_found {
    enum json_kind kind;
    size_t passed; /* bytes of whole lines in which no profile starts */
    size_t start;  /* of the profile's opening bracket, on the line after those */

    /* Without a profile: whether the text has JSON that is none, or that is not yet known to be one. */
    bool has_other_json, is_undecided;

    /* Whether the search ended at a line that is a piece of a profile, whose start is damaged or lost. */
    bool is_at_fragment;
};

/* The text starts at a line. `is_whole` says that the input ends with it. */
struct json_found json_search(struct slice text, bool is_whole, bool stops_at_fragments);

/* The kind of profile that a line is a piece of, for where that line is seen alone. */
enum json_kind json_kind_of_line(struct slice line);
