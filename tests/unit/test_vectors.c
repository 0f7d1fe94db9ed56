/* The rows of tests/vectors.tsv, which the viewer's tests check too. */
#include "flamegraph/label.h"
#include "profile/amount.h"
#include "tests/unit/support.h"

typedef void computation(struct buffer *result, struct slice first, struct slice second);

static void check_rows(const char *kind, computation *compute)
{
    static const char path[] = "tests/vectors.tsv";
    struct buffer file = read_file(path), result = {0}, expected = {0};
    int line = 0, checked = 0;
    for (struct slice rest = buffer_slice(&file); rest.size;) {
        struct slice row = slice_take_until(&rest, '\n');
        line++;
        if (!slice_is(slice_take_until(&row, '\t'), kind))
            continue;
        struct slice first = slice_take_until(&row, '\t'), second = slice_take_until(&row, '\t');
        result.size = 0;
        compute(&result, first, second);
        buffer_set(&expected, row);
        assert_text_at(buffer_slice(&result), buffer_string(&expected), path, line);
        checked++;
    }
    assert_true(checked > 0);
    buffer_free(&file);
    buffer_free(&result);
    buffer_free(&expected);
}

static void show_amount(struct buffer *result, struct slice weight, struct slice unit)
{
    struct decimal amount;
    assert_true(decimal_parse(weight, &amount));
    amount_print(result, amount, unit);
}

static size_t columns_of(struct slice text)
{
    uint64_t columns;
    assert_true(slice_to_u64(text, &columns));
    return columns;
}

static void fit_label(struct buffer *result, struct slice name, struct slice columns)
{
    label_fit(result, name, columns_of(columns), false);
}

static void fit_start(struct buffer *result, struct slice name, struct slice columns)
{
    label_fit(result, name, columns_of(columns), true);
}

/* A second stack always matches, so that the filter never leaves nothing, which is an error. */
static void focus(struct buffer *result, struct slice name, struct slice pattern)
{
    struct buffer options = {0}, input = {0};
    buffer_printf(&options, "--focus ^other$ --focus %.*s", SLICE_ARG(pattern));
    buffer_printf(&input, "%.*s 7\nother 1\n", SLICE_ARG(name));
    struct buffer folded = fold(buffer_string(&options), buffer_slice(&input));
    assert_true(slice_holds(buffer_slice(&folded), "other 1\n"));
    buffer_add_text(result, slice_holds(buffer_slice(&folded), " 7\n") ? "yes" : "no");
    buffer_free(&options);
    buffer_free(&input);
    buffer_free(&folded);
}

static void amounts_read_as_people_write_them(void **state)
{
    check_rows("amount", show_amount);
}

static void labels_keep_the_informative_part(void **state)
{
    check_rows("label", fit_label);
    check_rows("start", fit_start);
}

static void patterns_match_names_without_their_marks(void **state)
{
    check_rows("match", focus);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amounts_read_as_people_write_them),
        cmocka_unit_test(labels_keep_the_informative_part),
        cmocka_unit_test(patterns_match_names_without_their_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
