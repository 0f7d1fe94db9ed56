#include "collapse/symbols/symbol_table.h"
#include "tests/unit/support.h"

#ifdef HAVE_ELFUTILS
/* A JIT's map can have addresses that are more than 4 GiB apart, in any order, and can name an address twice. */
static void symbols_are_sorted_by_their_whole_address(void **state)
{
    enum { COUNT = 1000, STRIDE = 7 };
    const uint64_t step = 0x7f001010;
    struct symbol_table table = {0};
    for (uint64_t i = 0; i < 2 * COUNT; i++)
        symbol_table_add(&table, i * STRIDE % COUNT * step, 16, 0, i < COUNT ? "old" : "new", 0);
    symbol_table_finish(&table, NULL);

    assert_int_equal(table.symbols.count, COUNT);
    for (uint64_t i = 0; i < COUNT; i++) {
        const struct symbol *symbol = symbol_table_find(&table, i * step + 15);
        assert_ptr_equal(symbol, &table.symbols.items[i]);
        assert_string_equal(symbol->name, "new");
        assert_null(symbol_table_find(&table, i * step + 16));
    }
    symbol_table_free(&table);
}
#else
static void symbols_are_sorted_by_their_whole_address(void **state)
{
    skip();
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_are_sorted_by_their_whole_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
