#include "collapse/tidy.h"
#include "tests/unit/support.h"

static void symbols_are_tidied(void **state)
{
    static const char *const cases[][2] = {
        {"ns::f(std::vector<int>) const &", "ns::f"},
        {"f(int) [clone .cold]", "f"},
        {"A::operator()", "A::operator()"},
        {"A::operator()(int)", "A::operator()"},
        {"cooperator()", "cooperator"},
        {"operator new(unsigned long)", "operator new"},
        {"Codec<(Mode)0>::pack", "Codec<(Mode)0>::pack"},
        {"net/http.(*conn).serve", "net/http.(*conn).serve"},
        {"StubRoutines (1)", "StubRoutines (1)"},
        {"Foo.main([Ljava/lang/String;)V", "Foo.main"},
        {"Foo.get(Ljava/lang/String;Lorg/moz", "Foo.get"},
        {"app/(Login)/page.js", "app/(Login)/page.js"},
        {"Outer$Inner$C$x", "Outer$Inner$C$x"},
        {"a..b::_$LT$T$GT$::f::h0123456789abcdef (.llvm.42)", "a::b::<T>::f"},
#ifdef HAVE_LIBIBERTY
        {"_ZN4cart5totalEi", "cart::total"},
        {"__ZN4cart5totalEi", "cart::total"},
        {"_Znwm@plt", "operator new@plt"},
        {"_RNvNtC1a3CFG8add_edge", "a::CFG::add_edge"},
        {"_ZN1gIJDpPiEE1fEv", "g<(int*)...>::f"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
        {"_ZThn8_N1A1fEi", "non-virtual thunk to A::f"},
        {"_Zebra", "_Zebra"},
#endif
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer name = {0};
        tidy_symbol(&name, slice_of(cases[i][0]), &(struct read_options){0});
        assert_text(buffer_slice(&name), cases[i][1]);
        buffer_free(&name);
    }
}

static void only_real_inline_chains_are_split(void **state)
{
    static const char *const cases[][2] = {
        {"La;::<init>->Lb;::g", "La;::<init>"},
        {"P::operator->*", "P::operator->*"},
        {"<fn(u8) -> u8 as T>::f", "<fn(u8) -> u8 as T>::f"},
        {"f<decltype(a->b)>", "f<decltype(a->b)>"},
        {"RegExp:a-->b", "RegExp:a-->b"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct slice chain = slice_of(cases[i][0]);
        assert_text(tidy_take_inlined(&chain), cases[i][1]);
    }
}

#define SAMPLE                                                                                                         \
    "java 7/8 1.5: 3 cycles:\n\tffffffff81000000 [unknown] ([kernel.kallsyms])\n\t 10 La/B;::f (/tmp/perf-7.map)\n"

static void perf_options_shape_the_names(void **state)
{
    assert_folds("", SAMPLE, "java;a/B:::f;[[kernel.kallsyms]] 3\n");
    assert_folds("--pid --all", SAMPLE, "java-7;a/B:::f_[j];[[kernel.kallsyms]]_[k] 3\n");
    assert_folds("--tid --addrs", SAMPLE, "java-7/8;a/B:::f;[[kernel.kallsyms] <ffffffff81000000>] 3\n");
    assert_folds("--pid", "a 8 1.5: cycles:\n\t10 f (/a)\n", "a-?;f 1\n");
    assert_folds("--no-demangle", "a 8 1.5: cycles:\n\t10 _Z1fv (/a)\n", "a;_Z1fv 1\n");
    assert_folds("--metric=nope", SAMPLE, "error: there is no metric 'nope'; the choices are: cycles");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_are_tidied),
        cmocka_unit_test(only_real_inline_chains_are_split),
        cmocka_unit_test(perf_options_shape_the_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
