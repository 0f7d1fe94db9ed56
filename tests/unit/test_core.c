#include "collapse/pipeline/frame_cache.h"
#include "core/cursor.h"
#include "core/utf8.h"
#include "tests/unit/support.h"

#include <stdio.h>

static void names_with_equal_hashes_stay_apart(void **state)
{
    /* Among this many names there are about twenty pairs whose 32-bit hashes are equal. */
    enum { COUNT = 400000 };
    struct names *names = names_new();
    for (int pass = 0; pass < 2; pass++) {
        for (unsigned i = 1; i <= COUNT; i++) {
            char text[16];
            snprintf(text, sizeof text, "f%u", i);
            assert_int_equal(names_intern(names, slice_of(text)), i);
        }
    }
    assert_int_equal(names_find(names, SLICE("absent")), NO_NAME);
    assert_int_not_equal(names_intern(names, SLICE("")), NO_NAME);
    names_free(names);
}

static void cached_texts_with_equal_hashes_stay_apart(void **state)
{
    struct frame_cache cache;
    frame_cache_init(&cache, 4 << 20);
    frame_cache_add(&cache, 42, SLICE("one"), 0, (name_id[]){1}, 1, 0);
    frame_cache_add(&cache, 42, SLICE("two"), 0, (name_id[]){2}, 1, 0);
    assert_int_equal(frame_cache_find(&cache, 42, SLICE("one"), 0)->frames[0], 1);
    assert_int_equal(frame_cache_find(&cache, 42, SLICE("two"), 0)->frames[0], 2);
    assert_null(frame_cache_find(&cache, 42, SLICE("six"), 0));
    assert_null(frame_cache_find(&cache, 42, SLICE("one"), 1));
    frame_cache_free(&cache);
}

static void a_full_cache_starts_over(void **state)
{
    struct frame_cache cache;
    frame_cache_init(&cache, 4 << 20);
    for (name_id i = 0; i < 300000; i++) {
        struct slice text = {(const char *)&i, sizeof i};
        frame_cache_add(&cache, hash_bytes(text, 0), text, 0, &i, 1, 0);
        assert_int_equal(frame_cache_find(&cache, hash_bytes(text, 0), text, 0)->frames[0], i);
    }
    assert_in_range(cache.count, 1, 299999);
    frame_cache_free(&cache);
}

static void a_child_is_made_once(void **state)
{
    enum { NODES = 2000, NAMES = 6 };
    static node_id model[NODES][NAMES];
    struct tree *tree = tree_new();
    uint64_t seed = 1;
    while (tree->nodes.count < NODES) {
        node_id count = (node_id)tree->nodes.count, parent = random_below(&seed, count);
        name_id name = random_below(&seed, NAMES);
        if (!model[parent][name])
            model[parent][name] = count;
        assert_int_equal(tree_child(tree, parent, name), model[parent][name]);
    }
    tree_free(tree);
}

static void weights_are_exact(void **state)
{
    assert_folds("", "a 0.1\na 0.2\nb 7\n", "a 0.3\nb 7\n");
    assert_folds("", "a 123456789012.30000000000000004\na 1.\n", "a 123456789013.30000000000000004\n");
    assert_folds("", "a 18446744073709551614\nb 1\n", "a 18446744073709551614\nb 1\n");
    assert_folds("", "a 18446744073709551615\nb 0.5\n", "error: line 2: overflow");
    assert_folds("", "a 9999999999999999999999999999999999999999999\n", "error: line 1: overflow");
    assert_folds("", "a 0\nb 2\n", "b 2\n");
}

static void varints_read_back_at_every_width(void **state)
{
    struct buffer bytes = {0};
    for (int shift = 0; shift < 128; shift++)
        buffer_add_varint(&bytes, ((weight_t)1 << shift) + 1);
    struct cursor cursor = {buffer_slice(&bytes)};
    for (int shift = 0; shift < 128; shift++)
        assert_true(cursor_wide_varint(&cursor) == ((weight_t)1 << shift) + 1);
    assert_false(cursor.overrun);
    assert_int_equal(cursor_varint(&cursor), 0);
    assert_true(cursor.overrun);
    buffer_free(&bytes);
}

static void printed_text_cannot_steer_a_terminal(void **state)
{
    struct buffer text = {0};
    utf8_add_printable(&text, SLICE("a\033[2J\xc2\x9b\xff\xc3\xb6\xed\xa0\x80"));
    assert_text(buffer_slice(&text), "a\\x1b[2J\\xc2\\x9b\\xff\xc3\xb6\\xed\\xa0\\x80");
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_with_equal_hashes_stay_apart),
        cmocka_unit_test(cached_texts_with_equal_hashes_stay_apart),
        cmocka_unit_test(a_full_cache_starts_over),
        cmocka_unit_test(a_child_is_made_once),
        cmocka_unit_test(weights_are_exact),
        cmocka_unit_test(varints_read_back_at_every_width),
        cmocka_unit_test(printed_text_cannot_steer_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
