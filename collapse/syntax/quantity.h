/* Parses numbers as reports display them: `1.24s`, `-30ms`, `6,335,216`, `2,5 MB`, `94.4%`. */
#pragma once

#include "core/weight.h"

enum dimension { DIMENSION_NONE, DIMENSION_TIME, DIMENSION_SIZE, DIMENSION_CYCLES, DIMENSION_PERCENT };

struct quantity {
    struct decimal number;
    uint64_t factor; /* converts the number to nanoseconds, bytes or cycles; 1 if it has no unit */
    enum dimension dimension;
    bool is_negative;
};

/* Returns false if the text is not a quantity. `1,250` and `1.250` are ambiguous, because locales differ. They mean
 * 1.25, unless the caller expects a whole number (`is_whole`) and no unit follows; then they mean 1250. */
bool quantity_parse(struct slice text, bool is_whole, struct quantity *quantity);

/* Returns the quantity in its dimension's smallest unit, such as nanoseconds, rounded. */
static inline weight_t quantity_value(struct quantity quantity)
{
    return decimal_times(quantity.number, quantity.factor);
}

/* Returns the name of a dimension's smallest unit, which is empty for DIMENSION_NONE. */
struct slice quantity_unit(enum dimension dimension);
