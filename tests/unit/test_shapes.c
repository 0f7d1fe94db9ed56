#include "collapse/shapes/flow.h"
#include "collapse/syntax/quantity.h"
#include "tests/unit/support.h"

enum { FUNCTIONS = 12 };

struct tally {
    uint64_t selves[FUNCTIONS], arcs[FUNCTIONS][FUNCTIONS];
};

static void count_path(void *context, const uint32_t *path, size_t depth, uint64_t weight)
{
    struct tally *tally = context;
    tally->selves[path[depth - 1]] += weight;
    for (size_t i = 1; i < depth; i++)
        tally->arcs[path[i - 1]][path[i]] += weight;
}

static struct tally rebuild(struct tally real)
{
    struct flow_arc arcs[FUNCTIONS * FUNCTIONS];
    struct flow flow = {real.selves, FUNCTIONS, arcs};
    for (uint32_t callee = 0; callee < FUNCTIONS; callee++)
        for (uint32_t caller = 0; caller < FUNCTIONS; caller++)
            if (caller != callee && real.arcs[caller][callee])
                arcs[flow.arc_count++] = (struct flow_arc){real.arcs[caller][callee], caller, callee};
    struct tally rebuilt = {0};
    flow_split(&flow, count_path, &rebuilt);
    return rebuilt;
}

static struct tally sample(uint64_t seed, bool with_cycles)
{
    struct tally real = {0};
    for (int i = 0; i < 60; i++) {
        uint32_t path[8] = {0};
        size_t depth = 1;
        while (depth < COUNT_OF(path) && random_below(&seed, 5)) {
            uint32_t next = random_below(&seed, FUNCTIONS);
            if (with_cycles || next > path[depth - 1])
                path[depth++] = next;
        }
        count_path(&real, path, depth, 1 + (uint64_t)random_below(&seed, 1000) * 1000003);
    }
    return real;
}

static void without_cycles_every_arc_is_reproduced(void **state)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct tally real = sample(seed, false), rebuilt = rebuild(real);
        assert_memory_equal(&rebuilt, &real, sizeof real);
    }
}

static void own_weights_survive_cycles_and_missing_arcs(void **state)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct tally real = sample(seed, true);
        memset(real.arcs[seed % FUNCTIONS], 0, sizeof real.arcs[0]);
        struct tally rebuilt = rebuild(real);
        assert_memory_equal(rebuilt.selves, real.selves, sizeof real.selves);
    }
}

static void displayed_numbers_are_read_in_any_locale(void **state)
{
    static const struct {
        const char *text;
        bool is_whole;
        uint64_t value;
    } cases[] = {
        {"1.25s", false, 1250000000}, {"2,648.443s", false, 2648443000000}, {"2.648,443 s", false, 2648443000000},
        {"6,335", true, 6335},        {"6.335.216", false, 6335216},        {"6 335", true, 6335},
        {"1,5 kB", true, 1536},       {"96.08 Gc", false, 96080000000},
    };
    struct quantity quantity;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(quantity_parse(slice_of(cases[i].text), cases[i].is_whole, &quantity));
        assert_int_equal(quantity_value(quantity), cases[i].value);
    }
    assert_false(quantity_parse(SLICE("1.2.3"), false, &quantity));
    assert_false(quantity_parse(SLICE("7 apples"), false, &quantity));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_cycles_every_arc_is_reproduced),
        cmocka_unit_test(own_weights_survive_cycles_and_missing_arcs),
        cmocka_unit_test(displayed_numbers_are_read_in_any_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
