/* Finds a JSON profile among the lines of a log, and tells its kind by the keys at its top. */
#pragma once

#include "core/slice.h"

enum json_kind { JSON_NO_PROFILE, JSON_CPUPROFILE, JSON_TRACE, JSON_SPEEDSCOPE };

struct json_found {
    enum json_kind kind;
    size_t passed; /* the size of the whole lines at the start in which no profile begins */
    size_t start;  /* the offset of the profile's opening bracket, which is on the next line */

    /* If no profile was found, these say why one may yet follow: the text holds some other JSON, or it ends within JSON
     * whose kind is not known yet. */
    bool has_other_json, is_undecided;

    /* The search stopped at a line from the middle of a profile whose start is damaged or missing. */
    bool is_at_fragment;
};

/* Finds the first profile in `text`, which must begin at the start of a line. `is_whole` says that no more input
 * follows. With `stops_at_fragments`, the search also ends at a line that json_kind_of_line() recognises. */
struct json_found json_search(struct slice text, bool is_whole, bool stops_at_fragments);

/* Judges one line without its context. Returns the kind of profile that it is a piece of, or JSON_NO_PROFILE. */
enum json_kind json_kind_of_line(struct slice line);
