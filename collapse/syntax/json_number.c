#include "collapse/syntax/json_number.h"

#include "core/alloc.h"

enum { MOST_DIGITS = 36, LARGEST_EXPONENT = 1 << 30 };

static bool take_exponent(struct slice *text, int64_t *exponent)
{
    *exponent = 0;
    if (!slice_take(text, "e") && !slice_take(text, "E"))
        return true;
    bool is_negative = !slice_take(text, "+") && slice_take(text, "-");
    struct slice digits = slice_take_while(text, is_digit);
    for (size_t i = 0; i < digits.size; i++)
        *exponent = MIN(*exponent * 10 + (digits.data[i] - '0'), LARGEST_EXPONENT);
    *exponent = is_negative ? -*exponent : *exponent;
    return digits.size > 0;
}

/* Returns the digit at `index`, counting through the whole part and then the fraction. Outside them every digit is
 * 0. */
static int digit_at(struct slice whole, struct slice fraction, int64_t index)
{
    if (index < 0 || (size_t)index >= whole.size + fraction.size)
        return 0;
    return ((size_t)index < whole.size ? whole.data[index] : fraction.data[(size_t)index - whole.size]) - '0';
}

bool json_wide_number(struct slice text, int decimals, __int128 *result)
{
    bool is_negative = slice_take(&text, "-");
    struct slice whole = slice_take_while(&text, is_digit);
    struct slice fraction = slice_take(&text, ".") ? slice_take_while(&text, is_digit) : SLICE("");
    int64_t exponent;
    if (!whole.size || !take_exponent(&text, &exponent) || text.size)
        return false;
    int64_t kept_digits = (int64_t)whole.size + exponent + decimals;
    if (kept_digits > MOST_DIGITS)
        return false;
    __int128 number = 0;
    for (int64_t i = 0; i < kept_digits; i++)
        number = number * 10 + digit_at(whole, fraction, i);
    number += digit_at(whole, fraction, kept_digits) >= 5;
    *result = is_negative ? -number : number;
    return true;
}

bool json_unusual_number(struct slice text, int decimals, int64_t *result)
{
    __int128 wide;
    if (!json_wide_number(text, decimals, &wide) || wide < INT64_MIN || wide > INT64_MAX)
        return false;
    *result = (int64_t)wide;
    return true;
}
