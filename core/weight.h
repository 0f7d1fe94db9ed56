/* Exact weights. A total's whole part fits 64 bits; the type is wider to leave room for decimal places. */
#pragma once

#include "core/buffer.h"

typedef unsigned __int128 weight_t;

enum { MAX_DECIMALS = 36 };

/* digits / 10^decimals */
struct decimal {
    weight_t digits;
    unsigned decimals;
};

static inline struct decimal decimal_whole(weight_t number)
{
    return (struct decimal){number, 0};
}

/* 10^exponent, for an exponent up to 38. */
weight_t weight_power_of_ten(unsigned exponent);

/* Reads a number such as `12`, `12.` or `12.5`, which must be the whole text. One with too many digits is read as the
 * largest weight, so that adding it to a profile reports an overflow. */
bool decimal_parse(struct slice text, struct decimal *number);

/* Adds the number without trailing zeros. */
void decimal_print(struct buffer *out, struct decimal number);

/* The same, with commas between the thousands. */
void decimal_print_grouped(struct buffer *out, struct decimal number);

double decimal_to_double(struct decimal number);

/* Returns number * factor, rounded to a whole number, or the largest weight if that overflows. */
weight_t decimal_times(struct decimal number, uint64_t factor);

weight_t weight_gcd(weight_t a, weight_t b);
