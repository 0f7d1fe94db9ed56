/* What a metric's unit measures. A unit is named by text, and those that are known here can be converted. */
#pragma once

#include "core/slice.h"

enum unit_kind { UNIT_OTHER, UNIT_TIME, UNIT_BYTES };

struct unit {
    enum unit_kind kind;
    unsigned decimals; /* of a time: it is 10^-decimals seconds */
};

/* Knows `nanoseconds`, `microseconds`, `milliseconds`, `seconds` and `bytes`. */
struct unit unit_named(struct slice name);
