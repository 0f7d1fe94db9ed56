/* Tests text against a list of prefixes, as readers do to recognise the lines around a profile's data. */
#pragma once

#include "core/slice.h"

/* The list ends with NULL, and no prefix in it may be empty. */
static inline bool starts_with_any(struct slice text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (slice_at(text, 0) == (*prefixes)[0] && slice_starts(text, *prefixes))
            return true;
    return false;
}
