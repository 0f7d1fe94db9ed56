/* How often the regression gate is wrong, on simulated recordings. */
#include "export/gate.h"
#include "profile/transform.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdio.h>

enum { RUNS = 2000 };

/* A program whose functions take equal time, and how it is recorded. */
struct scene {
    unsigned functions;
    unsigned samples;    /* expected in Before */
    unsigned rate_ratio; /* After is sampled this many times as often */
    unsigned limit_percent;
    bool normalize;
};

/* A Poisson count: the events that arrive at random within a span. Long spans are taken in pieces. */
static unsigned random_count(uint64_t *seed, double mean)
{
    unsigned count = 0, pieces = (unsigned)ceil(mean / 500);
    double least = exp(-mean / pieces);
    while (pieces--)
        for (double product = 1; (product *= (random_below(seed, 1 << 30) + 0.5) / (1 << 30)) > least;)
            count++;
    return count;
}

/* Simulates one comparison, and returns whether the gate fails. After is slower by `in_one` in its first function, and
 * by `in_all` spread over all functions. Both are shares of the total. */
static bool run_fails(const struct scene *scene, double in_one, double in_all, uint64_t *seed)
{
    struct profile *profile = profile_new();
    profile->differential = true;
    for (unsigned i = 0; i < scene->functions; i++) {
        char name[16];
        snprintf(name, sizeof name, "f%u", i);
        node_id node = tree_child(profile->tree, ROOT, names_intern(profile->names, slice_of(name)));
        double usual = (double)scene->samples / scene->functions;
        double slowed = usual * (1 + in_all) + (i ? 0 : in_one * scene->samples);
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            uint64_t count = random_count(seed, side == AFTER ? slowed * scene->rate_ratio : usual);
            profile->metrics.items[0].samples[side] += count;
            tree_add(profile->tree, node, side, decimal_whole(count * 1000 * (side == AFTER ? 1 : scene->rate_ratio)));
        }
    }
    if (scene->normalize)
        transform_normalize(profile);
    struct report report = {.profile = profile};
    gate_judge(&report, &(struct gate){scene->limit_percent / 100.0, scene->normalize}, 1);
    bool has_failed = report.has_failed;
    report_free(&report);
    profile_free(profile);
    return has_failed;
}

static unsigned count_failures(struct scene scene, double in_one, double in_all, unsigned runs)
{
    uint64_t seed = 1;
    unsigned failures = 0;
    for (unsigned i = 0; i < runs; i++)
        failures += run_fails(&scene, in_one, in_all, &seed);
    print_message("%u functions, %u samples, rate x%u, limit %u%%%s, slowed %g%% + %g%%: %u of %u fail\n",
                  scene.functions, scene.samples, scene.rate_ratio, scene.limit_percent,
                  scene.normalize ? ", normalized" : "", 100 * in_one, 100 * in_all, failures, runs);
    return failures;
}

/* With a limit of 0, only the allowance for noise keeps these from failing. */
static void an_unchanged_program_fails_under_once_in_100(void **state)
{
    static const struct scene scenes[] = {
        {3, 20, 1, 5},    {10, 300, 1, 5},      {10, 3000, 1, 0},       {100, 3000, 1, 0},
        {10, 100, 10, 5}, {2, 500, 1, 0, true}, {30, 1000, 4, 0, true},
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_in_range(count_failures(scenes[i], 0, 0, RUNS), 0, RUNS / 100 - 1);
}

static void growth_of_just_the_limit_fails_under_once_in_100(void **state)
{
    assert_in_range(count_failures((struct scene){10, 2000, 1, 5}, 0.05, 0, RUNS), 0, RUNS / 100 - 1);
}

static void a_slowdown_of_a_tenth_is_caught(void **state)
{
    assert_in_range(count_failures((struct scene){10, 8000, 1, 5}, 0.1, 0, 500), 495, 500);
    assert_in_range(count_failures((struct scene){10, 8000, 1, 5, true}, 0.1, 0, 500), 495, 500);
    assert_in_range(count_failures((struct scene){10, 30000, 1, 5}, 0, 0.1, 500), 495, 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_program_fails_under_once_in_100),
        cmocka_unit_test(growth_of_just_the_limit_fails_under_once_in_100),
        cmocka_unit_test(a_slowdown_of_a_tenth_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
