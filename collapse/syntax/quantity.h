/* Numbers as reports display them: `1.24s`, `-30ms`, `6,335,216`, `2,5 MB`, `94.4%`. */
#pragma once

#include "core/weight.h"

enum dimension { DIMENSION_NONE, DIMENSION_TIME, DIMENSION_SIZE, DIMENSION_CYCLES, DIMENSION_PERCENT };

struct quantity {
    struct decimal number;
    uint64_t factor; /* to nanoseconds, bytes or cycles; 1 with no unit */
    enum dimension dimension;
    bool is_negative;
};

/* `is_whole` settles that `1,250` and `1.250` with no unit mean 1250. Otherwise a lone separator is the point. */
bool quantity_parse(struct slice text, bool is_whole, struct quantity *quantity);

/* In the dimension's smallest unit, rounded. */
static inline weight_t quantity_value(struct quantity quantity)
{
    return decimal_times(quantity.number, quantity.factor);
}

/* The name of that unit; empty for DIMENSION_NONE. */
struct slice quantity_unit(enum dimension dimension);
