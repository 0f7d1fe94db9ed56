/* Telling the reader that --normalize scaled a metric, in the same words in every output. */
#pragma once

#include "profile/amount.h"
#include "profile/profile.h"

/* Adds two sentences, with the factor and the real totals. The metric must be a scaled one. */
void scaling_describe(struct buffer *out, const struct profile *profile, const struct metric *metric,
                      struct amount_style style);
