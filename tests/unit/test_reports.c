/* What the readers of reports refuse, and the stray lines that come closest to their rows. */
#include "tests/unit/support.h"

static void addresses_alone_are_refused(void **state)
{
    assert_folds("", "threadcreate profile: total 2\n2 @ 0x401010 0x401200\n",
                 "error: line 2: this profile holds addresses");
}

static void a_log_line_with_a_comma_is_no_row(void **state)
{
    assert_folds("", "Function Stack,CPU Time:Self,Module\nmain,1,shop\nretrying, 3\n pack,2,shop\n",
                 "shop`main 1000000\nshop`main;shop`pack 2000000\n");
}

static void a_stray_total_line_starts_no_report(void **state)
{
    assert_folds("",
                 "Total: 4 samples\n       3  75.0%  75.0%        3  75.0% mix\nTotal: 9 MB\n"
                 "       1  25.0% 100.0%        1  25.0% fib\n",
                 "fib 1\nmix 3\n");
}

static void traces_of_two_types_are_not_added(void **state)
{
    assert_folds("",
                 "Type: cpu\n-----------+-------\n      10ms   main.mix\n-----------+-------\n"
                 "Type: delay\n-----------+-------\n      20ms   main.wait\n-----------+-------\n",
                 "error: line 6: a report of another sample type");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_alone_are_refused),
        cmocka_unit_test(a_log_line_with_a_comma_is_no_row),
        cmocka_unit_test(a_stray_total_line_starts_no_report),
        cmocka_unit_test(traces_of_two_types_are_not_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
