#include "tests/unit/support.h"

struct row {
    struct slice stack;
    unsigned weight;
};

static int compare_rows(const void *a, const void *b)
{
    return slice_compare(((const struct row *)a)->stack, ((const struct row *)b)->stack);
}

/* The reader drops one final semicolon, so a stack whose last name is empty needs a second one. */
static const char *closing_of(struct slice stack)
{
    return slice_ends(stack, ";") ? ";" : "";
}

/* The expected text is made in the plainest way: sort the lines, and add up the equal ones. */
static void output_is_merged_and_sorted_bytewise(void **state)
{
    static const char *const names[] = {"f", "f.a", "f.a.b", "f:", "f<", "f g", "", "g", "\xff", "f!"};
    for (uint64_t seed = 0; seed < 30; seed++) {
        uint64_t random = seed;
        struct row rows[300];
        struct arena arena = {0};
        struct buffer input = {0}, expected = {0};
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            size_t start = input.size;
            buffer_add_text(&input, "main");
            for (size_t depth = random_below(&random, 4); depth--;)
                buffer_printf(&input, ";%s", names[random_below(&random, COUNT_OF(names))]);
            rows[i] =
                (struct row){arena_copy(&arena, slice_from(buffer_slice(&input), start)), 1 + random_below(&random, 9)};
            buffer_printf(&input, "%s %u\n", closing_of(rows[i].stack), rows[i].weight);
        }
        qsort(rows, COUNT_OF(rows), sizeof *rows, compare_rows);
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            if (i + 1 < COUNT_OF(rows) && slice_equal(rows[i].stack, rows[i + 1].stack))
                rows[i + 1].weight += rows[i].weight;
            else
                buffer_printf(&expected, "%s%s %u\n", rows[i].stack.data, closing_of(rows[i].stack), rows[i].weight);
        }
        assert_folds("", buffer_string(&input), buffer_string(&expected));
        assert_folds("", expected.data, expected.data);
        buffer_free(&input);
        buffer_free(&expected);
        arena_free(&arena);
    }
}

static void two_numbers_on_every_line_make_a_differential(void **state)
{
    assert_folds("", "a;b 1 2\na;b 1 2\na 5 0\nc 0 1.5\n", "a 5 0\na;b 2 4\nc 0 1.5\n");
    assert_folds("--no-diff", "a;b 1 2\na;b 1 2\n", "a;b 1  4\n");
}

static void a_late_line_with_one_number_undoes_the_differential(void **state)
{
    struct buffer input = {0};
    for (int i = 0; i < 20000; i++)
        buffer_add_text(&input, "thread 7 2\n");
    buffer_add_text(&input, "thread 7;run 3\n");
    assert_folds("", buffer_string(&input), "thread 7 40000\nthread 7;run 3\n");
    buffer_free(&input);
}

static void weight_without_a_stack_is_kept(void **state)
{
    assert_folds("", " 52856\na;b 1\n", "[no stack] 52856\na;b 1\n");
}

static void the_deepest_stack_reads_and_one_more_frame_is_refused(void **state)
{
    struct buffer input = {0};
    for (int i = 1; i < MAX_DEPTH; i++)
        buffer_add_text(&input, "f;");
    buffer_add_text(&input, "f 1\n");
    buffer_string(&input);
    assert_folds("", input.data, input.data);
    input.size -= strlen(" 1\n");
    buffer_add_text(&input, ";f 1\n");
    assert_folds("", buffer_string(&input), "error: line 1: a stack is deeper than the limit of 100000 frames");
    buffer_free(&input);
}

static void unreadable_lines_keep_their_numbers_across_threads(void **state)
{
    struct buffer input = {0};
    for (int line = 1; line <= 5000; line++)
        buffer_add_text(&input, line == 3210 || line == 4000 ? "no weight here\n" : "a;b 1\n");
    struct trial trial;
    trial_prepare(&trial, "-n4", write_scratch(buffer_slice(&input)));
    trial.command.job.reading.block_size = 100;
    trial_load(&trial);
    assert_non_null(
        strstr(trial.command.job.diag.notes.items[0], "skipped 2 unreadable lines, starting with line 3210"));
    assert_folds("--strict -n4", buffer_string(&input), "error: line 3210: this line cannot be read");
    trial_free(&trial);
    buffer_free(&input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_is_merged_and_sorted_bytewise),
        cmocka_unit_test(two_numbers_on_every_line_make_a_differential),
        cmocka_unit_test(a_late_line_with_one_number_undoes_the_differential),
        cmocka_unit_test(weight_without_a_stack_is_kept),
        cmocka_unit_test(the_deepest_stack_reads_and_one_more_frame_is_refused),
        cmocka_unit_test(unreadable_lines_keep_their_numbers_across_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
