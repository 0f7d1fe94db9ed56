#include "core/weight.h"

static const weight_t too_large = ~(weight_t)0;

weight_t weight_power_of_ten(unsigned exponent)
{
    weight_t power = 1;
    while (exponent--)
        power *= 10;
    return power;
}

static bool is_zero(char c)
{
    return c == '0';
}

static weight_t append_digits(weight_t number, struct slice digits)
{
    enum { DIGITS_IN_A_WORD = 19 };
    size_t i = 0;
    if (!number) { /* most numbers fit one word, which needs no check */
        uint64_t word = 0;
        for (; i < MIN(digits.size, DIGITS_IN_A_WORD); i++)
            word = word * 10 + (unsigned)(digits.data[i] - '0');
        number = word;
    }
    for (; i < digits.size; i++) {
        if (number >= too_large / 10)
            return too_large;
        number = number * 10 + (unsigned)(digits.data[i] - '0');
    }
    return number;
}

bool decimal_parse(struct slice text, struct decimal *number)
{
    struct slice whole = slice_take_while(&text, is_digit), fraction = {0};
    if (slice_take(&text, "."))
        fraction = slice_take_while(&text, is_digit);
    if (text.size || !whole.size)
        return false;
    if (fraction.size)
        slice_drop_while(&fraction, is_zero);
    weight_t digits = append_digits(append_digits(0, whole), fraction);
    if (digits == too_large || fraction.size > MAX_DECIMALS)
        *number = decimal_whole(too_large);
    else
        *number = (struct decimal){digits, (unsigned)fraction.size};
    return true;
}

static void print(struct buffer *out, struct decimal number, bool grouped)
{
    char text[48], *end = text + sizeof text, *start = end;
    for (; number.digits > UINT64_MAX; number.digits /= 10)
        *--start = (char)('0' + number.digits % 10);
    for (uint64_t rest = (uint64_t)number.digits; rest || end - start <= (ptrdiff_t)number.decimals; rest /= 10)
        *--start = (char)('0' + rest % 10);
    struct slice whole = slice_between(start, end - number.decimals), fraction = slice_between(slice_end(whole), end);
    while (grouped && whole.size > 3) {
        size_t group = (whole.size - 1) % 3 + 1;
        buffer_add(out, slice_first(whole, group));
        buffer_add_byte(out, ',');
        whole = slice_from(whole, group);
    }
    buffer_add(out, whole);
    slice_drop_while(&fraction, is_zero);
    if (fraction.size) {
        buffer_add_byte(out, '.');
        buffer_add(out, fraction);
    }
}

void decimal_print(struct buffer *out, struct decimal number)
{
    print(out, number, false);
}

void decimal_print_grouped(struct buffer *out, struct decimal number)
{
    print(out, number, true);
}

double decimal_to_double(struct decimal number)
{
    return (double)number.digits / (double)weight_power_of_ten(number.decimals);
}

weight_t decimal_times(struct decimal number, uint64_t factor)
{
    weight_t scale = weight_power_of_ten(number.decimals), product;
    if (number.digits == too_large || __builtin_mul_overflow(number.digits, factor, &product))
        return too_large;
    if (!((product | scale) >> 62)) /* a 64-bit division is one instruction, but a wider one is a call */
        return ((uint64_t)product + (uint64_t)scale / 2) / (uint64_t)scale;
    return scale == 1 ? product : product / scale + (product % scale >= scale / 2);
}

weight_t weight_gcd(weight_t a, weight_t b)
{
    while (b) {
        weight_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}
