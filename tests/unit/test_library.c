/* libflashover, through its public header. */
#include "core/parallel.h"
#include "lib/flashover.h"
#include "tests/unit/fixtures.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef fo_status output_call(fo_profile *, const char *const *, fo_writer *, void *);

static int gather(void *buffer, const void *bytes, size_t size)
{
    buffer_add(buffer, (struct slice){bytes, size});
    return 0;
}

static struct buffer output_of(output_call *call, fo_profile *profile, const char *const *options)
{
    struct buffer text = {0};
    if (call(profile, options, gather, &text) != FO_OK)
        fail_msg("%s", fo_error(profile));
    return text;
}

static void assert_writes(fo_profile *profile, const char *const *options, const char *expected)
{
    struct buffer text = output_of(fo_write, profile, options);
    assert_text(buffer_slice(&text), expected);
    buffer_free(&text);
}

static void assert_output_holds(output_call *call, fo_profile *profile, const char *const *options, const char *part)
{
    struct buffer text = output_of(call, profile, options);
    if (!slice_holds(buffer_slice(&text), part))
        fail_msg("no '%s' in: %.*s", part, SLICE_ARG(buffer_slice(&text)));
    buffer_free(&text);
}

static void assert_fails(fo_status status, fo_status expected, const fo_profile *profile, const char *cause)
{
    assert_int_equal(status, expected);
    if (!strstr(fo_error(profile), cause))
        fail_msg("no '%s' in: %s", cause, fo_error(profile));
}

static fo_status read_text(fo_profile *profile, const char *text, const char *const *options)
{
    return fo_read_buffer(profile, text, strlen(text), options);
}

static fo_profile *profile_of(const char *text)
{
    fo_profile *profile = fo_new();
    assert_int_equal(read_text(profile, text, NULL), FO_OK);
    return profile;
}

static void add(fo_profile *profile, const char *leaf, uint64_t weight, uint64_t time_ns, const char *thread)
{
    assert_int_equal(fo_add_stack(profile, WORDS("main", leaf), 2, weight, time_ns, thread), FO_OK);
}

static void every_fixture_gives_what_the_commands_give(void **state)
{
    size_t checked = 0;
    VEC_EACH(fixture, fixtures) {
        if (*fixture->options)
            continue;
        fo_profile *profile = fo_new();
        assert_int_equal(fo_read_file(profile, fixture->path, NULL), FO_OK);
        struct buffer text = output_of(fo_write, profile, NULL);
        if (!slice_equal(buffer_slice(&text), fixture->expected))
            fail_msg("%s folds differently", fixture->path);
        buffer_free(&text);
        fo_free(profile);
        checked++;
    }
    assert_true(checked > 100);
}

static void added_stacks_keep_their_clock_from_one_use_to_the_next(void **state)
{
    const uint64_t second = 1000000000, start = 5000 * second;
    fo_profile *profile = fo_new();
    add(profile, "early", 1, start, "pool");
    add(profile, "a;b", 2, start + second, "ui");
    assert_writes(profile, NULL, "main;a:b 2\nmain;early 1\n");
    add(profile, "late", 4, start + 9 * second, "pool");
    assert_writes(profile, WORDS("--time", "8..10"), "main;late 4\n");
    assert_writes(profile, WORDS("--thread", "pool"), "main;early 1\nmain;late 4\n");
    assert_output_holds(fo_draw, profile, WORDS("--flamechart"), "Flame Chart");
    add(profile, "untimed", 8, FO_NO_TIME, NULL);
    assert_output_holds(fo_write, profile, NULL, "main;late 4\nmain;untimed 8\n");
    assert_fails(fo_draw(profile, WORDS("--flamechart"), gather, NULL), FO_MISUSED, profile, "order");
    fo_free(profile);
}

static void added_stacks_may_come_in_any_order_of_time(void **state)
{
    enum { MANY = 40000 };
    const uint64_t millisecond = 1000000, start = 5000000 * millisecond;
    fo_profile *profile = fo_new();
    for (uint64_t i = 0; i < MANY; i++)
        add(profile, "forwards", 1, start + i * millisecond, "a");
    for (uint64_t i = 1; i <= MANY; i++)
        add(profile, "backwards", 1, start - i * millisecond, "b");
    assert_writes(profile, WORDS("--time", "..1"), "main;backwards 1000\n");
    assert_writes(profile, WORDS("--time", "39..42"), "main;backwards 1000\nmain;forwards 2000\n");
    add(profile, "first", 1, 0, "b");
    assert_writes(profile, WORDS("--time", "..4960.002"), "main;backwards 2\nmain;first 1\n");
    fo_free(profile);
}

static void added_stacks_keep_their_clock_through_a_filter(void **state)
{
    const uint64_t second = 1000000000;
    fo_profile *profile = fo_new();
    add(profile, "dropped", 1, 5 * second, "a");
    add(profile, "kept", 2, 6 * second, "a");
    assert_int_equal(fo_filter(profile, WORDS("--ignore", "dropped")), FO_OK);
    add(profile, "later", 4, 9 * second, "a");
    assert_writes(profile, WORDS("--time", "1..2"), "main;kept 2\n");
    assert_writes(profile, WORDS("--time", "4.."), "main;later 4\n");
    assert_output_holds(fo_write, profile, WORDS("--info"), "Format: added stacks\n");
    fo_free(profile);
}

static void a_coarse_clock_is_not_forgotten_when_more_stacks_come(void **state)
{
    fo_profile *profile = fo_new(), *untimed = fo_new();
    for (uint64_t i = 0; i <= MOST_LOGGED_SAMPLES; i++) {
        add(profile, "a", 1, i * 1000, NULL);
        add(untimed, i % 2 ? "a" : "b", 1, FO_NO_TIME, "thread");
    }
    assert_writes(profile, WORDS("--time", "..0.001"), "main;a 1000\n");
    add(profile, "a", 1, 2000000000, NULL);
    struct buffer text = {0};
    assert_fails(fo_write(profile, WORDS("--time", "..0.0005"), gather, &text), FO_FAILED, profile, "steps of 0.001 s");
    assert_fails(fo_write(untimed, WORDS("--flamechart"), gather, &text), FO_MISUSED, untimed, "order");
    fo_free(profile);
    fo_free(untimed);
}

static void no_metric_is_lost_without_a_word(void **state)
{
    enum { MOST_METRICS = 64 };
    fo_profile *profile = fo_new();
    for (int i = 0; i < MOST_METRICS; i++) {
        char name[16];
        snprintf(name, sizeof name, "m%d", i);
        fo_set_metric(profile, name, NULL);
        add(profile, "a", 1, FO_NO_TIME, NULL);
    }
    fo_set_metric(profile, "one more", NULL);
    for (int round = 0; round < 2; round++) {
        assert_fails(fo_add_stack(profile, WORDS("b"), 1, 1, FO_NO_TIME, NULL), FO_FAILED, profile, "64 metrics");
        assert_writes(profile, WORDS("--metric", "m63"), "main;a 1\n");
    }
    fo_set_metric(profile, "m63", NULL);
    add(profile, "a", 1, FO_NO_TIME, NULL);
    assert_writes(profile, WORDS("--metric", "m63"), "main;a 2\n");
    fo_free(profile);

    /* Enough inputs that the library merges some of them. */
    profile = fo_new();
    for (int i = 0; i < 50; i++) {
        read_text(profile, "x 1 1.0: 5 cycles:\n\t10 f (/app)\n\nx 1 1.1: 7 faults:\n\t20 g (/app)\n\n", NULL);
        read_text(profile, "folded 1\n", NULL);
    }
    assert_writes(profile, WORDS("--metric", "faults"), "folded 50\nx;g 350\n");
    fo_free(profile);
}

static void metrics_stay_apart_and_inputs_add_up(void **state)
{
    fo_profile *profile = fo_new();
    fo_set_metric(profile, "allocated", "bytes");
    add(profile, "a", 3 << 20, FO_NO_TIME, NULL);
    fo_set_metric(profile, "objects", NULL);
    add(profile, "b", 7, FO_NO_TIME, NULL);
    assert_writes(profile, NULL, "main;a 3145728\n");
    assert_non_null(strstr(fo_note(profile, 0), "left out: objects"));
    assert_null(fo_note(profile, 1));
    assert_writes(profile, WORDS("--metric", "objects"), "main;b 7\n");
    assert_output_holds(fo_draw, profile, WORDS("--to", "text"), "MiB");
    fo_free(profile);

    profile = fo_new();
    for (int i = 0; i < 100; i++)
        assert_int_equal(read_text(profile, "main;a 1\nmain;b 0.5\n", WORDS("--ignore", i % 2 ? "b" : "x")), FO_OK);
    add(profile, "a", 5, FO_NO_TIME, NULL);
    assert_writes(profile, NULL, "main;a 105\nmain;b 25\n");
    fo_free(profile);
}

static int list_stack(void *list, const char *const *frames, size_t depth, double weight, double weight_before)
{
    buffer_printf(list, "%zu %s %s %g %g|", depth, frames[0], frames[depth - 1], weight_before, weight);
    return strcmp(frames[depth - 1], "stop") == 0;
}

static void a_filter_lasts_and_an_output_option_does_not(void **state)
{
    fo_profile *profile = profile_of("main;b;c 2.5\nmain;a 1\nmain;stop 1\nother 4\n");
    struct buffer list = {0};
    assert_writes(profile, WORDS("--max-depth=1"), "main 4.5\nother 4\n");
    assert_int_equal(fo_walk(profile, WORDS("--ignore", "stop"), list_stack, &list), FO_OK);
    assert_text(buffer_slice(&list), "2 main a 0 1|3 main c 0 2.5|1 other other 0 4|");
    assert_fails(fo_walk(profile, NULL, list_stack, &list), FO_FAILED, profile, "callback");
    assert_true(slice_ends(buffer_slice(&list), "stop 0 1|"));
    assert_int_equal(fo_filter(profile, WORDS("--focus", "^b$")), FO_OK);
    assert_writes(profile, NULL, "main;b;c 2.5\n");
    buffer_free(&list);
    fo_free(profile);
}

static void a_comparison_is_judged_and_says_that_it_is_scaled(void **state)
{
    fo_profile *before = profile_of("main;a 100\nmain;b 100\n"), *after = profile_of("main;a 100\nmain;b 300\n");
    struct buffer report = {0};
    assert_int_equal(fo_compare(after, before), FO_OK);
    assert_writes(after, NULL, "main;a 100 100\nmain;b 100 300\n");
    assert_writes(before, NULL, "main;a 100\nmain;b 100\n");
    assert_fails(fo_write(after, WORDS("--fail-above=5%"), gather, &report), FO_REGRESSED, after, "regression");
    assert_true(report.size > 0);
    assert_fails(read_text(after, "main 1\n", NULL), FO_MISUSED, after, "comparison");
    assert_fails(fo_add_stack(after, NULL, 0, 1, FO_NO_TIME, NULL), FO_MISUSED, after, "comparison");
    assert_fails(fo_compare(before, after), FO_MISUSED, before, "comparison already");
    assert_int_equal(fo_filter(after, WORDS("--normalize")), FO_OK);
    assert_output_holds(fo_draw, after, NULL, "<scaled");
    buffer_free(&report);
    fo_free(before);
    fo_free(after);
}

static int refuse(void *calls, const void *bytes, size_t size)
{
    return ++*(int *)calls;
}

static void a_failed_call_changes_nothing(void **state)
{
    fo_profile *profile = fo_new();
    int calls = 0;
    assert_fails(fo_draw(profile, NULL, refuse, &calls), FO_MISUSED, profile, "no samples");
    add(profile, "a", 1, FO_NO_TIME, NULL);
    assert_fails(read_text(profile, "b 1\nb 2\nwhat\n", WORDS("--strict", "--format=folded")), FO_FAILED, profile,
                 "line 3");
    assert_fails(read_text(profile, "\x1b[2J?\n", NULL), FO_FAILED, profile, "unknown format");
    assert_null(strchr(fo_error(profile), '\x1b'));
    assert_fails(fo_read_file(profile, "/no/such/file", NULL), FO_FAILED, profile, "/no/such/file");
    assert_fails(fo_filter(profile, WORDS("--focus", "nothing")), FO_MISUSED, profile, "not changed");
    assert_fails(fo_filter(profile, WORDS("--focus", "(")), FO_MISUSED, profile, "--focus");
    assert_fails(fo_filter(profile, WORDS("focus")), FO_MISUSED, profile, "not an option");
    assert_fails(fo_write(profile, WORDS("--record", "true"), refuse, &calls), FO_MISUSED, profile, "unknown option");
    assert_fails(fo_draw(profile, WORDS("--cp"), refuse, &calls), FO_MISUSED, profile, "--cp");
    assert_fails(fo_add_stack(profile, WORDS("b"), 2, 1, FO_NO_TIME, NULL), FO_MISUSED, profile, "NULL");
    assert_fails(fo_add_stack(profile, WORDS("b"), 1, UINT64_MAX, FO_NO_TIME, NULL), FO_FAILED, profile, "64 bits");
    assert_fails(fo_draw(profile, NULL, refuse, &calls), FO_FAILED, profile, "callback");
    assert_int_equal(calls, 1);
    assert_writes(profile, NULL, "main;a 1\n");
    assert_string_equal(fo_error(profile), "");
    fo_free(profile);
}

static void a_missing_argument_is_an_error(void **state)
{
    fo_profile *profile = profile_of("main 1\n");
    assert_fails(fo_read_file(profile, NULL, NULL), FO_MISUSED, profile, "NULL");
    assert_fails(fo_read_buffer(profile, NULL, 1, NULL), FO_MISUSED, profile, "NULL");
    assert_fails(fo_compare(profile, NULL), FO_MISUSED, profile, "NULL");
    assert_fails(fo_walk(profile, NULL, NULL, NULL), FO_MISUSED, profile, "NULL");
    assert_fails(fo_write(profile, NULL, NULL, NULL), FO_MISUSED, profile, "NULL");
    assert_fails(fo_draw(profile, NULL, NULL, NULL), FO_MISUSED, profile, "NULL");
    assert_int_equal(fo_read_buffer(profile, NULL, 0, NULL), FO_OK);
    assert_int_equal(fo_compare(profile, profile), FO_OK);
    assert_writes(profile, NULL, "main 1 1\n");
    fo_free(profile);
}

static int expect_callers_locale(void *text, const void *bytes, size_t size)
{
    assert_true(MB_CUR_MAX > 1);
    return gather(text, bytes, size);
}

static void the_process_stays_as_it_was(void **state)
{
    enum { SIGNAL_COUNT = 32 };
    struct sigaction actions[SIGNAL_COUNT] = {0}, now;
    for (int number = 1; number < SIGNAL_COUNT; number++)
        sigaction(number, NULL, &actions[number]);
    bool has_utf8 = setlocale(LC_ALL, "C.UTF-8") != NULL;
    struct output errors = capture_begin();
    int standard_error = dup(STDERR_FILENO);
    dup2(errors.fd, STDERR_FILENO);

    fo_profile *profile = fo_new();
    struct buffer text = {0};
    read_text(profile, "é 1 1.0: 1 cycles:\n\t10 _ZN1gIJDpPiEE1fEv (/app)\n\nstray\n", NULL);
    bool has_note = fo_note(profile, 0) != NULL;
    /* In the C locale, the two bytes of the name are two characters. */
    fo_write(profile, WORDS("--focus", "^..$", "--max-depth=1"), has_utf8 ? expect_callers_locale : gather, &text);
    fo_free(profile);

    dup2(standard_error, STDERR_FILENO);
    close(standard_error);
    struct buffer printed = capture_end(&errors);
    assert_true(has_note);
    assert_int_equal(printed.size, 0);
    assert_text(buffer_slice(&text), "é 1\n");
    assert_int_equal(MB_CUR_MAX > 1, has_utf8);
    setlocale(LC_ALL, "C");
    for (int number = 1; number < SIGNAL_COUNT; number++)
        assert_true(sigaction(number, NULL, &now) != 0 || now.sa_handler == actions[number].sa_handler);
    buffer_free(&printed);
    buffer_free(&text);
}

enum { SIDE_BY_SIDE = 4, FIXTURE_STRIDE = 5 };

static void draw_fixtures(void *graphs, size_t index, unsigned worker)
{
    for (size_t at = 0; at < fixtures.count; at += FIXTURE_STRIDE) {
        fo_profile *profile = fo_new();
        fo_read_buffer(profile, fixtures.items[at].content.data, fixtures.items[at].content.size, NULL);
        fo_draw(profile, NULL, gather, (struct buffer *)graphs + index);
        fo_free(profile);
    }
}

static void separate_profiles_work_on_separate_threads(void **state)
{
    struct buffer graphs[SIDE_BY_SIDE] = {0};
    parallel_run(draw_fixtures, graphs, SIDE_BY_SIDE, SIDE_BY_SIDE);
    assert_true(graphs[0].size > 1 << 20);
    for (size_t i = SIDE_BY_SIDE; i--;) {
        assert_true(slice_equal(buffer_slice(&graphs[i]), buffer_slice(&graphs[0])));
        buffer_free(&graphs[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_process_stays_as_it_was),
        cmocka_unit_test(every_fixture_gives_what_the_commands_give),
        cmocka_unit_test(added_stacks_keep_their_clock_from_one_use_to_the_next),
        cmocka_unit_test(added_stacks_may_come_in_any_order_of_time),
        cmocka_unit_test(added_stacks_keep_their_clock_through_a_filter),
        cmocka_unit_test(a_coarse_clock_is_not_forgotten_when_more_stacks_come),
        cmocka_unit_test(no_metric_is_lost_without_a_word),
        cmocka_unit_test(metrics_stay_apart_and_inputs_add_up),
        cmocka_unit_test(a_filter_lasts_and_an_output_option_does_not),
        cmocka_unit_test(a_comparison_is_judged_and_says_that_it_is_scaled),
        cmocka_unit_test(a_failed_call_changes_nothing),
        cmocka_unit_test(a_missing_argument_is_an_error),
        cmocka_unit_test(separate_profiles_work_on_separate_threads),
    };
    return cmocka_run_group_tests(tests, load_fixtures, NULL);
}
