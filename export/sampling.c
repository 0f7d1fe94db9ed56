#include "export/sampling.h"

#include <math.h>

static double deviance_term(double seen, double expected)
{
    return seen > 0 ? 2 * seen * log(seen / expected) : 0;
}

/* If nothing has changed, each sample falls in After with the chance `after_share`. This returns how far the observed
 * counts are from that, as the statistic of the likelihood-ratio test, or G-test. */
static double deviance(double after, double before, double after_share)
{
    double all = after + before;
    return deviance_term(after, all * after_share) + deviance_term(before, all * (1 - after_share));
}

double sampling_chance_of_growth(const struct sampling *sampling, const weight_t *sides, double allowed)
{
    const double *each = sampling->sample_weight;
    double after_share = each[BEFORE] / (each[AFTER] + each[BEFORE]);
    /* The allowed growth is removed by moving half of it from After to Before. That keeps the sum of the sides, and so
     * the size of the noise. */
    double after = ((double)sides[AFTER] - allowed / 2) / each[AFTER];
    double before = ((double)sides[BEFORE] + allowed / 2) / each[BEFORE];
    /* A continuity correction: counts are whole numbers, so a smooth curve overrates the evidence of a few samples. */
    after -= 0.5;
    before += 0.5;
    if (after * each[AFTER] <= before * each[BEFORE])
        return 1;
    double evidence = deviance(after, before, after_share);
    /* When the totals are fixed, what one part gains the rest loses, and that is evidence too. */
    if (sampling->fixed_total > 0)
        evidence += deviance(MAX(0, sampling->fixed_total / each[AFTER] - after),
                             MAX(0, sampling->fixed_total / each[BEFORE] - before), after_share);
    return erfc(sqrt(MAX(0, evidence) / 2)) / 2;
}

double sampling_deviation(const struct sampling *sampling, double weight)
{
    if (sampling->fixed_total > 0) {
        weight = MIN(weight, sampling->fixed_total / 2); /* a share varies most when it is a half */
        weight *= 1 - weight / sampling->fixed_total;
    }
    return sqrt(weight * (sampling->sample_weight[AFTER] + sampling->sample_weight[BEFORE]));
}
