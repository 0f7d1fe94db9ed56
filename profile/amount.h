/* Weights as people read them: `1.24 s`, `38 MiB`, `4.1 G cycles`, or `1,234` where the unit is not known. */
#pragma once

#include "core/weight.h"

void amount_print(struct buffer *out, struct decimal amount, struct slice unit_name);
