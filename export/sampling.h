/* How far two recordings of one program differ merely because they are samples. */
#pragma once

#include "profile/tree.h"

struct sampling {
    double sample_weight[SIDE_COUNT]; /* what one sample weighs; more than 0 */
    double fixed_total;               /* if both sides were scaled to one total, that total; otherwise 0 */
};

/* Returns the chance of measuring at least this much growth, if the true growth is no more than `allowed`. */
double sampling_chance_of_growth(const struct sampling *sampling, const weight_t *sides, double allowed);

/* Returns the standard deviation that sampling gives to a change in this weight. No part of the weight has more. */
double sampling_deviation(const struct sampling *sampling, double weight);
