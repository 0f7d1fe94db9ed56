/* How far two recordings of one program differ merely because they are samples. */
#pragma once

#include "profile/tree.h"

struct sampling {
    double sample_weight[SIDE_COUNT]; /* what one sample weighs; more than 0 */
    double fixed_total;               /* if both sides were scaled to one total, that total; otherwise 0 */
};

/* The chance of at least this much growth in something that has truly grown by no more than `allowed`. */
double sampling_chance_of_growth(const struct sampling *sampling, const weight_t *sides, double allowed);

/* The largest standard deviation of the change in this weight, or in any part of it. */
double sampling_deviation(const struct sampling *sampling, double weight);
