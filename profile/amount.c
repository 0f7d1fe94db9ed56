/* The viewer's amounts.js follows the same rules. Both are tested against tests/vectors.tsv. */
#include "profile/amount.h"

#include "profile/units.h"

/* Units of which each is `step` times the one before. The names end with NULL. */
struct scale {
    double step;
    const char *names[8];
};

static const struct scale times = {1000, {"ns", "\xc2\xb5s", "ms", "s"}};
static const struct scale sizes = {1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}};
static const struct scale millions = {1000, {"M", "G", "T", "P", "E"}};

enum { MOST_SHOWN_DECIMALS = 20, MILLION = 1000000 };

/* Prints a value in the largest unit in which it rounds to 1 or more, with three significant digits: 1,240,000 ns
 * becomes `1.24 ms`. Digits before the point are never dropped. */
static void print_scaled(struct buffer *out, double value, const struct scale *scale)
{
    const char *const *name = scale->names;
    for (; name[1] && value >= scale->step - 0.5; name++)
        value /= scale->step;
    unsigned decimals = 0;
    for (; value > 0 && value < 100 && decimals < MOST_SHOWN_DECIMALS; decimals++)
        value *= 10;
    decimal_print_grouped(out, (struct decimal){(weight_t)(value + 0.5), decimals});
    buffer_printf(out, " %s", *name);
}

void amount_print(struct buffer *out, struct decimal amount, struct slice unit_name)
{
    double value = decimal_to_double(amount);
    struct unit unit = unit_named(unit_name);
    if (unit.kind == UNIT_TIME)
        print_scaled(out, value * (double)weight_power_of_ten(NS_DECIMALS - unit.decimals), &times);
    else if (unit.kind == UNIT_BYTES)
        print_scaled(out, value, &sizes);
    else if (unit_name.size && value >= MILLION)
        print_scaled(out, value / MILLION, &millions);
    else
        decimal_print_grouped(out, amount);
    if (unit.kind == UNIT_OTHER && unit_name.size)
        buffer_printf(out, " %.*s", SLICE_ARG(unit_name));
}

void amount_print_styled(struct buffer *out, struct decimal amount, struct slice unit_name, struct amount_style style)
{
    struct decimal shown = {.decimals = amount.decimals + style.factor.decimals};
    /* If the product does not fit, drop the weight's last digits. That takes some 20 decimal places. */
    while (__builtin_mul_overflow(amount.digits, style.factor.digits, &shown.digits) || shown.decimals > MAX_DECIMALS) {
        amount.digits /= 10;
        shown.decimals--;
    }
    amount_print(out, shown, style.count_name ? SLICE("") : unit_name);
    if (style.count_name)
        buffer_printf(out, " %s", style.count_name);
}
