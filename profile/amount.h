/* Weights as people read them: `1.24 s`, `38 MiB`, `4.1 G cycles`, or `1,234` where the unit is not known. */
#pragma once

#include "core/weight.h"

/* Appends the amount and its unit to `out`. `unit_name` is empty if the unit is not known. */
void amount_print(struct buffer *out, struct decimal amount, struct slice unit_name);

/* What --factor and --countname ask for. */
struct amount_style {
    struct decimal factor;
    const char *count_name; /* replaces the unit, unless it is NULL */
};

#define PLAIN_AMOUNTS ((struct amount_style){.factor = {1, 0}})

/* Like amount_print(), but first multiplies the amount by the style's factor, and may replace its unit. */
void amount_print_styled(struct buffer *out, struct decimal amount, struct slice unit_name, struct amount_style style);
