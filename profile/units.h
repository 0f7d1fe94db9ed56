/* What a metric's unit measures. A unit is named by text, and those that are known here can be converted. */
#pragma once

#include "core/slice.h"

enum { NS_DECIMALS = 9, MILLISECOND_NS = 1000000, TIME_UNIT_COUNT = 4 };

/* From `seconds` to `nanoseconds`. Each is a thousandth of the one before. */
extern const char *const time_unit_names[TIME_UNIT_COUNT];

enum unit_kind { UNIT_OTHER, UNIT_TIME, UNIT_BYTES };

struct unit {
    enum unit_kind kind;
    unsigned decimals; /* a unit of time is 10^-decimals seconds */
};

/* Recognises the names of the time units, and `bytes`. Any other name gives UNIT_OTHER. */
struct unit unit_named(struct slice name);
