/* Reads the text of a JSON number exactly. A time stamp in nanoseconds has more digits than a double. */
#pragma once

#include "core/slice.h"

/* The number times ten to the power of `decimals`, rounded. False if the text is no number, or is far past 64 bits. */
bool json_wide_number(struct slice text, int decimals, __int128 *result);

/* The same for a result that must fit 64 bits, where `decimals` is at most 3. Nothing is written on failure. */
static inline bool json_number(struct slice text, int decimals, int64_t *result)
{
    /* Most numbers in a profile are short and whole. */
    enum { SAFE_DIGITS = 15 };
    if (text.size && text.size <= SAFE_DIGITS) {
        int64_t number = 0;
        const char *at = text.data, *end = at + text.size;
        for (uint64_t digit; at < end && (digit = (uint64_t)(uint8_t)*at - '0') < 10; at++)
            number = number * 10 + (int64_t)digit;
        if (at == end) {
            for (int i = 0; i < decimals; i++)
                number *= 10;
            *result = number;
            return true;
        }
    }
    __int128 wide;
    if (!json_wide_number(text, decimals, &wide) || wide < INT64_MIN || wide > INT64_MAX)
        return false;
    *result = (int64_t)wide;
    return true;
}
