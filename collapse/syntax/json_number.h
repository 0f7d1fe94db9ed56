/* Reads the text of a JSON number exactly. A time stamp in nanoseconds has more digits than a double. */
#pragma once

#include "core/slice.h"

/* Stores the number times ten to the power of `decimals`, rounded: `1.25` with 3 decimals is 1250. Returns false if the
 * text is not a number, or if the result would have more than 36 digits. */
bool json_wide_number(struct slice text, int decimals, __int128 *result);

/* Appends the digits at the start of the text to `*number`, and returns a pointer past them. */
static inline const char *json_add_digits(const char *at, const char *end, uint64_t *number)
{
    for (uint64_t digit; at < end && (digit = (uint64_t)(uint8_t)*at - '0') < 10; at++)
        *number = *number * 10 + digit;
    return at;
}

/* A much faster json_wide_number() for ordinary numbers. It returns false if the number has a sign, an exponent or more
 * than `decimals` decimal places, or if the result is 2^63 or more. `decimals` is at most 9. */
static inline bool json_usual_number(struct slice text, int decimals, int64_t *result)
{
    static const uint32_t powers_of_ten[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    uint64_t number = 0;
    const char *end = text.data + text.size, *at = json_add_digits(text.data, end, &number);
    if (at == text.data || at - text.data > 19 - decimals) /* up to 19 digits cannot overflow */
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

/* The slow path of json_number(). */
bool json_unusual_number(struct slice text, int decimals, int64_t *result);

/* Like json_wide_number(), for a result that fits 64 bits. On failure `*result` is left as it was. */
static inline bool json_number(struct slice text, int decimals, int64_t *result)
{
    return json_usual_number(text, decimals, result) || json_unusual_number(text, decimals, result);
}
