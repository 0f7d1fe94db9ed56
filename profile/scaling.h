/* Telling the reader that --normalize scaled a metric, in the same words in every output. */
#pragma once

#include "profile/amount.h"
#include "profile/profile.h"

/* Appends two sentences that give the factor and the real totals. Call it only if metric_is_scaled(). */
void scaling_describe(struct buffer *out, const struct profile *profile, const struct metric *metric,
                      struct amount_style style);
