/* The sorts, the totals and the deflater, each against a plain way to get the same result. */
#include "core/deflate.h"
#include "core/sort.h"
#include "profile/totals.h"
#include "tests/unit/support.h"

static int compare_numbers(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void numbers_sort_as_with_qsort(void **state)
{
    uint64_t seed = 1, numbers[300], expected[300];
    for (size_t count = 0; count < COUNT_OF(numbers); count++) {
        for (size_t i = 0; i < count; i++) {
            uint64_t key = random_below(&seed, 40) * 0x5010301ULL, index = count % 2 ? i : random_below(&seed, 1 << 30);
            numbers[i] = expected[i] = key << 32 | index;
        }
        sort_numbers(numbers, count);
        qsort(expected, count, sizeof *expected, compare_numbers);
        assert_memory_equal(numbers, expected, count * sizeof *numbers);
    }
}

static void names_sort_bytewise(void **state)
{
    enum { COUNT = 12000 };
    uint64_t seed = 1, sum = 0;
    struct names *names = names_new();
    name_id ids[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        char text[20];
        size_t size = random_below(&seed, sizeof text);
        for (size_t at = 0; at < size; at++)
            text[at] = "\0\0\0\0a\xff"[random_below(&seed, 6)];
        sum += ids[i] = names_intern(names, (struct slice){text, size});
    }
    names_sort_on_threads(names, ids, COUNT, 3);
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(!i || slice_compare(names_text(names, ids[i - 1]), names_text(names, ids[i])) <= 0);
        sum -= ids[i];
    }
    assert_int_equal(sum, 0);
    names_free(names);
}

static void totals_are_exact_at_every_size(void **state)
{
    enum { DECIMALS = 9 }; /* only weights with decimals may pass 64 bits */
    for (unsigned bits = 0; bits < 80; bits++) {
        for (unsigned extra = 0; extra < 2; extra++) {
            weight_t inner = (weight_t)3 << bits, leaf = ((weight_t)6 << bits) + extra;
            struct tree *tree = tree_new();
            node_id parent = tree_child(tree, ROOT, 1), child = tree_child(tree, parent, 2);
            assert_true(tree_add(tree, parent, AFTER, (struct decimal){inner, DECIMALS}));
            assert_true(tree_add(tree, child, AFTER, (struct decimal){leaf, DECIMALS}));
            struct totals totals = totals_of(tree, AFTER);
            assert_true(totals_get(&totals, child) == leaf && totals_get(&totals, ROOT) == inner + leaf);
            totals_free(&totals);
            tree_free(tree);
        }
    }
}

/* Adds the same bytes to both parts, in an amount that does not divide a segment. */
static void add_to_parts(void *context)
{
    struct buffer *parts = context;
    uint64_t seed = 1;
    for (size_t i = 0; i < 200000; i++)
        buffer_add_byte(&parts[i % 2], (char)random_below(&seed, 9));
}

static void deflating_early_changes_no_byte(void **state)
{
    struct buffer early_parts[2] = {0}, late_parts[2] = {0}, early = {0}, late = {0}, whole = {0}, inflated = {0};
    struct deflater eager = deflater_new(early_parts, 2, 3), lazy = deflater_new(late_parts, 2, 1);
    for (int round = 0; round < 6; round++) {
        deflater_run_beside(&eager, add_to_parts, early_parts);
        add_to_parts(late_parts);
    }
    assert_true(early_parts[0].size < late_parts[0].size);
    for (size_t part = 0; part < 2; part++)
        buffer_add(&whole, buffer_slice(&late_parts[part]));
    deflater_finish(&eager, &early);
    deflater_finish(&lazy, &late);
    assert_true(slice_equal(buffer_slice(&early), buffer_slice(&late)));
    assert_true(inflate_whole(buffer_slice(&early), whole.size, &inflated));
    assert_true(slice_equal(buffer_slice(&inflated), buffer_slice(&whole)));
    deflater_free(&eager);
    deflater_free(&lazy);
    struct buffer *buffers[] = {&early, &late, &whole, &inflated};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_sort_as_with_qsort),
        cmocka_unit_test(names_sort_bytewise),
        cmocka_unit_test(totals_are_exact_at_every_size),
        cmocka_unit_test(deflating_early_changes_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
