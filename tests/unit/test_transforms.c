#include "flamegraph/svg.h"
#include "tests/unit/support.h"

#include <stdio.h>

#define CALLS "app;main;f;f;g 1\napp;main;g;f;h 2\napp;main 4\nother;f_[k];h 8\n"

static void each_filter_gives_its_stacks(void **state)
{
    assert_folds("--focus=^g$", CALLS, "app;main;f;f;g 1\napp;main;g;f;h 2\n");
    assert_folds("--focus=g --focus=other --ignore=^g$", CALLS, "other;f_[k];h 8\n");
    assert_folds("--focus=^f$ --ignore=app", CALLS, "other;f_[k];h 8\n");
    assert_folds("--focus=_\\[k]$", CALLS, "other;f_[k];h 8\n");
    assert_folds("--hide=^[fg]$", CALLS, "app;main 5\napp;main;h 2\nother;h 8\n");
    assert_folds("--hide=.", CALLS, "[no stack] 15\n");
    assert_folds("--base=f", CALLS, "f;g 1\nf;h 2\nf_[k];h 8\n");
    assert_folds("--skip-after=g", CALLS, "app;main 4\ng 1\ng;f;h 2\nother;f_[k];h 8\n");
    assert_folds("--merge-recursion", CALLS, "app;main 4\napp;main;f;g 1\napp;main;g;f;h 2\nother;f_[k];h 8\n");
    assert_folds("--no-comm", CALLS, "f_[k];h 8\nmain 4\nmain;f;f;g 1\nmain;g;f;h 2\n");
    assert_folds("--max-depth=2", CALLS, "app;main 7\nother;f_[k] 8\n");
    assert_folds("--base=f --max-depth=1", CALLS, "f 3\nf_[k] 8\n");
    assert_folds("--reverse", CALLS, "g;f;f;main;app 1\nh;f;g;main;app 2\nh;f_[k];other 8\nmain;app 4\n");
    assert_folds("--strip-hex", "a`0x1f;0x 1\na`0x2;0x 2\n", "a`0x...;0x 3\n");
    assert_folds("--hide=b", "a;b 1 2\na 3 4.5\n", "a 4 6.5\n");
    assert_folds("--normalize", "a 1 50\nb 1 0\nc 1 50\n", "a 33 50\nb 34 0\nc 33 50\n");
}

#define SAMPLE(thread, time, function) "app " #thread " " #time ": 1 cycles:\n\t10 " #function " (/app)\n\n"
#define SAMPLES SAMPLE(1, 10.0, b) SAMPLE(2, 10.5, x) SAMPLE(1, 11.0, b) SAMPLE(2, 11.5, y) SAMPLE(1, 12.0, a)

static void time_and_threads_are_followed(void **state)
{
    assert_folds("--time=0.5..1.5", SAMPLES, "app;b 1\napp;x 1\n");
    assert_folds("--time=2.. --no-comm", SAMPLES, "a 1\n");
    assert_folds("--time=..1", CALLS, "error: its samples have no times");
    assert_folds("--flamechart", SAMPLES, "app;b 2\napp;a 1\napp;x 1\napp;y 1\n");
    assert_folds("--flamechart --hide=^[ax]$", SAMPLES, "app;b 2\napp 2\napp;y 1\n");
}

static struct buffer random_profile(uint64_t seed, bool is_differential)
{
    static const char *const names[] = {"a", "b", "a.b", "", "\xff\x01", "<&\"]]>", "größe", "f 1x", "\xef\xbb\xbf"};
    static const char *const weights[] = {"1", "250000", "0.125", "9007199254740993", "0.00000000000000001", "0"};
    struct buffer text = {0};
    for (int line = 0; line < 80; line++) {
        buffer_add_text(&text, "main");
        for (size_t depth = random_below(&seed, 7); depth--;)
            buffer_printf(&text, ";%s", names[random_below(&seed, COUNT_OF(names))]);
        for (int column = 0; column <= is_differential; column++)
            buffer_printf(&text, " %s", weights[random_below(&seed, COUNT_OF(weights))]);
        buffer_add_byte(&text, '\n');
    }
    return text;
}

static struct buffer draw(const char *options, struct slice input)
{
    struct trial trial;
    trial_prepare(&trial, options, write_scratch(input));
    trial_load(&trial);
    graph_apply_options(trial.profile, &default_draw_options, &trial.command.job.diag);
    struct graph *graph = graph_new(trial.profile, &default_draw_options, &(struct name_attributes){0}, NULL, 1);
    struct buffer svg = svg_of(graph, 2);
    graph_free(graph);
    trial_free(&trial);
    return svg;
}

static void folded_to_svg_to_folded_changes_nothing(void **state)
{
    for (uint64_t seed = 0; seed < 45; seed++) {
        const char *options = seed % 3 == 2 ? "--flamechart" : "";
        struct buffer input = random_profile(seed, seed % 3 == 1), svg = draw(options, buffer_slice(&input));
        struct buffer direct = fold(options, buffer_slice(&input)), through = fold(options, buffer_slice(&svg));
        assert_true(slice_starts(buffer_slice(&direct), "main"));
        assert_text(buffer_slice(&through), buffer_string(&direct));
        buffer_free(&input);
        buffer_free(&svg);
        buffer_free(&direct);
        buffer_free(&through);
    }
}

static void the_order_of_merging_changes_nothing(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct buffer first = random_profile(seed, false), second = random_profile(seed + 100, false), swapped = {0};
        buffer_printf(&swapped, "%s%s", buffer_string(&second), buffer_string(&first));
        buffer_add(&first, buffer_slice(&second));
        struct buffer expected = fold("", buffer_slice(&first));
        assert_folds("", swapped.data, buffer_string(&expected));
        buffer_free(&first);
        buffer_free(&second);
        buffer_free(&swapped);
        buffer_free(&expected);
    }
}

static void reshaping_keeps_the_total(void **state)
{
    static const char *const options[] = {"--hide=a", "--merge-recursion", "--reverse", "--max-depth=2",
                                          "--skip-after=b"};
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct buffer input = random_profile(seed, seed % 2), total = fold("--hide=^", buffer_slice(&input));
        struct buffer reshaped = fold(options[seed % COUNT_OF(options)], buffer_slice(&input));
        assert_folds("--hide=^", buffer_string(&reshaped), buffer_string(&total));
        buffer_free(&input);
        buffer_free(&total);
        buffer_free(&reshaped);
    }
}

static void a_profile_against_itself_shows_no_change(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct buffer input = random_profile(seed, false);
        char options[64];
        const char *path = write_scratch(buffer_slice(&input));
        snprintf(options, sizeof options, "--diff %s", path);
        struct trial trial;
        trial_prepare(&trial, options, path);
        trial_load(&trial);
        const struct tree *tree = trial.profile->tree;
        assert_true(trial.profile->differential && tree_total(tree, AFTER));
        for (node_id node = 0; node < tree->nodes.count; node++)
            assert_true(tree_self(tree, node, BEFORE) == tree_self(tree, node, AFTER));
        trial_free(&trial);
        buffer_free(&input);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_filter_gives_its_stacks),
        cmocka_unit_test(time_and_threads_are_followed),
        cmocka_unit_test(folded_to_svg_to_folded_changes_nothing),
        cmocka_unit_test(the_order_of_merging_changes_nothing),
        cmocka_unit_test(reshaping_keeps_the_total),
        cmocka_unit_test(a_profile_against_itself_shows_no_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
