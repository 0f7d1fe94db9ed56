#include "profile/amount.h"

struct step {
    double size;
    const char *name;
};

static const struct step times[] = {{1, "ns"}, {1e3, "\xc2\xb5s"}, {1e6, "ms"}, {1e9, "s"}, {0}};
static const struct step sizes[] = {
    {1, "B"}, {0x1p10, "KiB"}, {0x1p20, "MiB"}, {0x1p30, "GiB"}, {0x1p40, "TiB"}, {0x1p50, "PiB"}, {0}};
static const struct step counts[] = {{1e6, "M"}, {1e9, "G"}, {1e12, "T"}, {1e15, "P"}, {0}};

static const struct unit {
    const char *name;
    double size;
    const struct step *steps;
} units[] = {
    {"nanoseconds", 1, times}, {"microseconds", 1e3, times}, {"milliseconds", 1e6, times},
    {"seconds", 1e9, times},   {"bytes", 1, sizes},
};

/* To three digits, or to all those before the point. */
static void print_scaled(struct buffer *out, double value, const struct step *step)
{
    while (step[1].name && value >= step[1].size)
        step++;
    value /= step->size;
    unsigned decimals = value < 10 ? 2 : value < 100;
    decimal_print_grouped(out,
                          (struct decimal){(weight_t)(value * (double)weight_power_of_ten(decimals) + 0.5), decimals});
    buffer_printf(out, " %s", step->name);
}

void amount_print(struct buffer *out, struct decimal amount, struct slice unit)
{
    double value = decimal_to_double(amount);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (slice_is(unit, units[i].name)) {
            print_scaled(out, value * units[i].size, units[i].steps);
            return;
        }
    }
    if (unit.size && value >= counts[0].size)
        print_scaled(out, value, counts);
    else
        decimal_print_grouped(out, amount);
    if (unit.size)
        buffer_printf(out, " %.*s", SLICE_ARG(unit));
}
