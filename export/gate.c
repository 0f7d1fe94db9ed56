#include "export/gate.h"

#include "export/sampling.h"

#include <math.h>

/* The accepted chance that sampling noise alone fails the total. The tests of all the functions share a second
 * allowance of the same size. */
static const double FALSE_ALARM_CHANCE = 0.002;

/* Noise exceeds this many standard deviations about as rarely as FALSE_ALARM_CHANCE. */
static const double CLEAR_DEVIATIONS = 3;

enum { MOST_CALLERS = 3, MOST_SUSPECTS = 5 };

struct judge {
    const struct gate *gate;
    struct report *report;
    weight_t totals[SIDE_COUNT];
    double limit; /* the growth that is allowed, as a weight */
    struct sampling sampling;
    bool is_counted[SIDE_COUNT]; /* whether the side's own number of samples is known */
    bool has_excused;            /* some growth passed the limit, but may be noise */
};

/* Returns what one sample weighs on a side, or 0 if that is not known. */
static double find_sample_weight(const struct judge *judge, enum side side)
{
    const struct profile *profile = judge->report->profile;
    const struct metric *metric = profile_shown_metric(profile);
    if (metric->samples[side])
        return (double)judge->totals[side] / (double)metric->samples[side];
    if (metric->unfiltered_sample_weight[side] > 0)
        return metric->unfiltered_sample_weight[side];
    if (metric->unit ? !slice_is(profile_text(profile, metric->unit), "samples") : !judge->gate->weights_are_samples)
        return 0;
    return pow(10, tree_decimal(profile->tree, 0).decimals) * (side == BEFORE ? metric_scale(metric) : 1);
}

static void find_sampling(struct judge *judge)
{
    const struct profile *profile = judge->report->profile;
    const struct metric *metric = profile_shown_metric(profile);
    double *each = judge->sampling.sample_weight;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        each[side] = find_sample_weight(judge, side);
        judge->is_counted[side] = each[side] > 0;
    }
    if (!judge->is_counted[BEFORE])
        each[BEFORE] = each[AFTER] * metric_scale(metric);
    else if (!judge->is_counted[AFTER])
        each[AFTER] = each[BEFORE] / metric_scale(metric);
    if (judge->gate->judges_shares && metric_is_scaled(metric))
        judge->sampling.fixed_total =
            decimal_to_double(metric->real_totals[AFTER]) * pow(10, tree_decimal(profile->tree, 0).decimals);
}

static bool knows_noise(const struct judge *judge)
{
    return judge->is_counted[AFTER] || judge->is_counted[BEFORE];
}

static bool has_grown(const weight_t *sides)
{
    return sides[AFTER] > sides[BEFORE];
}

/* Whether the growth exceeds the limit by more than sampling noise explains. Real runs also vary for other reasons than
 * sampling, and the limit is there to absorb those. So the allowance for noise is added to the limit. */
static bool has_regressed(struct judge *judge, const weight_t *sides, double false_alarm_chance)
{
    if (!has_grown(sides) || (double)size_of_change(sides) <= judge->limit)
        return false;
    if (!knows_noise(judge) || sampling_chance_of_growth(&judge->sampling, sides, judge->limit) < false_alarm_chance)
        return true;
    judge->has_excused = true;
    return false;
}

/* Each function that is tested is one more chance of a false alarm, so the allowance is divided among them
 * (Bonferroni's rule). A function is not counted if it could not exceed the limit even with all its samples in
 * After. */
static function_list find_regressed(struct judge *judge, const struct functions *functions)
{
    const double *each = judge->sampling.sample_weight;
    double after_per_before = knows_noise(judge) ? each[AFTER] / each[BEFORE] : 1;
    size_t tested = 0;
    VEC_EACH(function, functions->by_rank)
        tested += (double)function->self[AFTER] + (double)function->self[BEFORE] * after_per_before > judge->limit;
    function_list regressed = {0};
    VEC_EACH(function, functions->by_rank)
        if (function->rank && has_regressed(judge, function->self, FALSE_ALARM_CHANCE / (double)MAX(tested, 1)))
            VEC_NEXT(regressed) = *function;
    return regressed;
}

/* Adds the functions of the list that grew most, each with the callers under which it grew most. */
static void add_rows(struct report *report, const struct functions *functions, function_list *list, size_t count)
{
    function_list callers = {0}, callees = {0};
    functions_sort(list, false);
    VEC_EACH(function, *list) {
        if (!count--)
            break;
        report_add(report, functions, *function, ROLE_FUNCTION);
        functions_neighbours(functions, function->rank, &callers, &callees);
        functions_sort(&callers, false);
        size_t end = report->rows.count + MOST_CALLERS;
        VEC_EACH(caller, callers)
            if (report->rows.count < end && has_grown(caller->self))
                report_add(report, functions, *caller, ROLE_CALLER);
    }
    free(callers.items);
    free(callees.items);
}

static void add_suspects(struct report *report, const struct functions *functions, size_t count)
{
    function_list grown = {0};
    VEC_EACH(function, functions->by_rank)
        if (function->rank && has_grown(function->self))
            VEC_NEXT(grown) = *function;
    if (grown.count)
        buffer_add_text(&report->verdict, "No function fails by itself. Those below grew most.\n");
    add_rows(report, functions, &grown, count);
    free(grown.items);
}

/* Returns how much growth could go unnoticed because of noise, as a share of Before's total. */
static double hidden_growth(const struct judge *judge)
{
    double total = (double)(judge->totals[BEFORE] ? judge->totals[BEFORE] : judge->totals[AFTER]);
    return knows_noise(judge) ? CLEAR_DEVIATIONS * sampling_deviation(&judge->sampling, total) / total : 0;
}

static void describe_outcome(const struct judge *judge, bool total_regressed, size_t regressed_count)
{
    struct buffer *out = &judge->report->verdict;
    if (judge->report->has_failed) {
        buffer_printf(out, "Failed: %s%s", total_regressed ? "the total" : "",
                      total_regressed && regressed_count ? " and " : "");
        if (regressed_count)
            buffer_printf(out, "%zu function%s", regressed_count, regressed_count == 1 ? "" : "s");
    } else if (hidden_growth(judge) > judge->gate->allowed_growth) {
        buffer_add_text(out, "Too few samples to judge: nothing clearly");
    } else {
        buffer_printf(out, "Passed: nothing%s", judge->has_excused ? " clearly" : "");
    }
    buffer_printf(out, " grew by more than %g%% of Before's total.\n", 100 * judge->gate->allowed_growth);
}

static void describe_noise(const struct judge *judge)
{
    struct buffer *out = &judge->report->verdict;
    if (!knows_noise(judge)) {
        buffer_add_text(out, "The numbers of samples are not known, so the weights are taken as exact.");
        if (!profile_shown_metric(judge->report->profile)->unit)
            buffer_add_text(out, " If they count samples, add --samples.");
        buffer_add_byte(out, '\n');
        return;
    }
    if (!judge->is_counted[AFTER] || !judge->is_counted[BEFORE])
        buffer_printf(out, "%s has no count of samples, so both sides are taken to be sampled at one rate.\n",
                      judge->is_counted[AFTER] ? "Before" : "After");
    if (judge->has_excused)
        buffer_add_text(out, "Some growth is above the limit, but by no more than sampling noise.\n");
    double hidden = hidden_growth(judge), allowed = judge->gate->allowed_growth;
    if (hidden <= allowed)
        return;
    buffer_printf(out, "Sampling noise can hide about %.1f%% more than the limit.", 100 * hidden);
    if (allowed > 0) /* noise shrinks with the square root of the number of samples */
        buffer_printf(out, " Record %.0f times as many samples on each side.", ceil(pow(hidden / allowed, 2)));
    buffer_add_byte(out, '\n');
}

void gate_judge(struct report *report, const struct gate *gate, size_t count)
{
    const struct tree *tree = report->profile->tree;
    struct judge judge = {gate, report, {tree_total(tree, AFTER), tree_total(tree, BEFORE)}};
    /* Growth of exactly the limit passes, though 29% of 100 is 28.999... in binary. */
    judge.limit = gate->allowed_growth * (double)judge.totals[BEFORE] * (1 + 1e-14);
    find_sampling(&judge);
    struct functions functions = functions_of(report->profile);
    function_list regressed = find_regressed(&judge, &functions);
    bool total_regressed = has_regressed(&judge, judge.totals, FALSE_ALARM_CHANCE);
    report->kind = "gate";
    report->has_failed = total_regressed || regressed.count;
    describe_outcome(&judge, total_regressed, regressed.count);
    if (gate->judges_shares)
        buffer_add_text(&report->verdict,
                        "With --normalize, shares are judged: a slowdown of everything alike is not seen.\n");
    describe_noise(&judge);
    if (regressed.count)
        add_rows(report, &functions, &regressed, count);
    else
        add_suspects(report, &functions, MIN(count, MOST_SUSPECTS));
    free(regressed.items);
    functions_free(&functions);
}
