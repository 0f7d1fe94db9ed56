#include "collapse/syntax/quantity.h"

enum { MOST_DIGITS = 30 };

static const struct suffix {
    const char *name;
    uint64_t factor;
    enum dimension dimension;
} suffixes[] = {
    {"", 1, DIMENSION_NONE},
    {"s", 1000000000, DIMENSION_TIME},
    {"ms", 1000000, DIMENSION_TIME},
    {"%", 1, DIMENSION_PERCENT},
    {"ns", 1, DIMENSION_TIME},
    {"us", 1000, DIMENSION_TIME},
    {"usec", 1000, DIMENSION_TIME},
    {"\xc2\xb5s", 1000, DIMENSION_TIME},
    {"\xce\xbcs", 1000, DIMENSION_TIME},
    {"seconds", 1000000000, DIMENSION_TIME},
    {"min", 60000000000, DIMENSION_TIME},
    {"mins", 60000000000, DIMENSION_TIME},
    {"h", 3600000000000, DIMENSION_TIME},
    {"hrs", 3600000000000, DIMENSION_TIME},
    {"B", 1, DIMENSION_SIZE},
    {"Bytes", 1, DIMENSION_SIZE},
    {"kB", 1 << 10, DIMENSION_SIZE},
    {"KB", 1 << 10, DIMENSION_SIZE},
    {"KiB", 1 << 10, DIMENSION_SIZE},
    {"MB", 1 << 20, DIMENSION_SIZE},
    {"MiB", 1 << 20, DIMENSION_SIZE},
    {"GB", 1 << 30, DIMENSION_SIZE},
    {"GiB", 1 << 30, DIMENSION_SIZE},
    {"TB", 1ULL << 40, DIMENSION_SIZE},
    {"PB", 1ULL << 50, DIMENSION_SIZE},
    {"cycles", 1, DIMENSION_CYCLES},
    {"Kc", 1000, DIMENSION_CYCLES},
    {"Mc", 1000000, DIMENSION_CYCLES},
    {"Gc", 1000000000, DIMENSION_CYCLES},
    {"Tc", 1000000000000, DIMENSION_CYCLES},
};

struct slice quantity_unit(enum dimension dimension)
{
    static const char *const units[] = {"", "nanoseconds", "bytes", "cycles", "percent"};
    return slice_of(units[dimension]);
}

/* Takes a character that some locale puts between thousands or before a unit. The last two are no-break spaces. */
static bool take_space(struct slice *text)
{
    return slice_take(text, " ") || slice_take(text, "'") || slice_take(text, "\xc2\xa0") ||
           slice_take(text, "\xe2\x80\xaf");
}

/* A spreadsheet saves 0.0004 as 4E-04. */
static bool take_exponent(struct slice *text, struct decimal *number)
{
    struct slice rest = slice_from(*text, 2);
    uint64_t exponent;
    if (!is_one_of(slice_at(*text, 0), "eE") || !is_one_of(slice_at(*text, 1), "+-"))
        return true;
    if (!slice_to_u64(slice_take_while(&rest, is_digit), &exponent) || exponent > MOST_DIGITS)
        return false;
    if (text->data[1] == '-')
        number->decimals += (unsigned)exponent;
    for (; text->data[1] == '+' && exponent; exponent--) {
        if (number->decimals)
            number->decimals--;
        else if (__builtin_mul_overflow(number->digits, 10, &number->digits))
            return false;
    }
    *text = rest;
    return number->decimals <= MOST_DIGITS;
}

bool quantity_parse(struct slice text, bool is_whole, struct quantity *quantity)
{
    text = slice_trim(text);
    *quantity = (struct quantity){.is_negative = slice_take(&text, "-")};
    size_t digit_count = 0, separators = 0;
    struct slice group = {0};
    char last_separator = 0;
    bool is_repeated = false;
    while (is_digit(slice_at(text, 0))) {
        group = slice_take_while(&text, is_digit);
        if ((digit_count += group.size) > MOST_DIGITS)
            return false;
        for (size_t i = 0; i < group.size; i++)
            quantity->number.digits = quantity->number.digits * 10 + (unsigned)(group.data[i] - '0');
        char next = slice_at(text, 0);
        if ((next == '.' || next == ',') && is_digit(slice_at(text, 1))) {
            is_repeated = next == last_separator;
            last_separator = next;
            separators++;
            text = slice_from(text, 1);
        } else if (!next || !take_space(&text)) {
            break;
        }
    }
    bool is_grouping = is_repeated || (separators == 1 && is_whole && !text.size && group.size == 3);
    if (!digit_count || (is_repeated && group.size != 3))
        return false;
    if (separators && !is_grouping)
        quantity->number.decimals = (unsigned)group.size;
    if (!take_exponent(&text, &quantity->number))
        return false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (slice_at(text, 0) == suffixes[i].name[0] && slice_is(text, suffixes[i].name)) {
            quantity->factor = suffixes[i].factor;
            quantity->dimension = suffixes[i].dimension;
            return true;
        }
    }
    return false;
}
