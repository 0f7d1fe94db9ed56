/* Reads the text of a JSON number exactly. A time stamp in nanoseconds has more digits than a double. */
#pragma once

#include "core/slice.h"

/* The number times ten to the power of `decimals`, rounded. False if the text is no number, or is far past 64 bits. */
bool json_wide_number(struct slice text, int decimals, __int128 *result);

/* Adds the digits that the text starts with to the end of a number, and gives where they end. */
static inline const char *json_add_digits(const char *at, const char *end, uint64_t *number)
{
    for (uint64_t digit; at < end && (digit = (uint64_t)(uint8_t)*at - '0') < 10; at++)
        *number = *number * 10 + digit;
    return at;
}

/* The same as json_wide_number(), and much faster, but false unless the number is as most are: with no sign or
 * exponent, no more than `decimals` decimals, and a result of less than 2^63. `decimals` is at most 9. */
static inline bool json_usual_number(struct slice text, int decimals, int64_t *result)
{
    static const uint32_t powers_of_ten[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    uint64_t number = 0;
    const char *end = text.data + text.size, *at = json_add_digits(text.data, end, &number);
    if (at == text.data || at - text.data > 19 - decimals) /* 19 digits cannot wrap around */
        return false;
    if (at < end) {
        ptrdiff_t fraction_size = end - at - 1;
        if (*at != '.' || fraction_size > decimals || json_add_digits(at + 1, end, &number) < end)
            return false;
        decimals -= (int)fraction_size;
    }
    number *= powers_of_ten[decimals];
    if (number > INT64_MAX)
        return false;
    *result = (int64_t)number;
    return true;
}

bool json_unusual_number(struct slice text, int decimals, int64_t *result);

/* Any number whose result fits 64 bits. Nothing is written on failure. */
static inline bool json_number(struct slice text, int decimals, int64_t *result)
{
    return json_usual_number(text, decimals, result) || json_unusual_number(text, decimals, result);
}
