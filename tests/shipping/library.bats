# Builds and runs the examples against an installed copy of the library.
load ../cli/common

install_library() {
    env -u MAKEFLAGS -u MAKELEVEL make -s -C "$ROOT" BUILD="${FLASHOVER_BIN:-build}" install-library PREFIX="$PWD/prefix"
    export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig LD_LIBRARY_PATH=$PWD/prefix/lib
}

# check_allocations PKG_CONFIG_OPTION...: builds and runs examples/allocations.c, and checks its graph.
check_allocations() {
    flags=$(pkg-config --cflags --libs "$@" flashover)
    cc -Wall -Wextra -Werror -rdynamic "$ROOT/examples/allocations.c" $flags -o allocations
    ./allocations > graph.svg
    stackcollapse --base main graph.svg > stacks
    printf 'main;make_report 100000\nmain;make_report;read_orders 300000\nmain;read_orders 300000\n' | cmp - stacks
    stackcollapse --info graph.svg | grep '684 KiB.*allocated'
}

@test "the C example works with the shared library" {
    install_library
    check_allocations
    ldd allocations | grep "$PWD/prefix/lib/libflashover.so.0"
}

@test "the C example works with the static library" {
    install_library
    rm prefix/lib/libflashover.so*
    check_allocations --static
}

@test "the Python example draws what flamegraph does" {
    install_library
    python3 "$ROOT/examples/heaviest.py" small.folded graph.svg > heaviest
    printf '60 main > parse > read\n30 main > draw\n10 main\n' | cmp - heaviest
    python3 "$ROOT/examples/heaviest.py" "$FIXTURES/perf/crlf.txt" graph.svg
    flamegraph -q --title 'Drawn from Python' "$FIXTURES/perf/crlf.txt" | cmp - graph.svg
    fails 1 'missing: No such file' python3 "$ROOT/examples/heaviest.py" missing graph.svg
}

@test "both libraries export what the header declares, and nothing else" {
    install_library
    grep -E '^[a-z].*fo_[a-z_]+\(' prefix/include/flashover.h | grep -v ^typedef | grep -oE 'fo_[a-z_]+\(' | tr -d '(' | sort > declared
    grep fo_draw declared
    nm -D --defined-only prefix/lib/libflashover.so | awk '{ print $3 }' | sort | cmp - declared
    nm -g --defined-only prefix/lib/libflashover.a | awk 'NF == 3 { print $3 }' | sort | cmp - declared
}

@test "the header is plain C99 and C++" {
    install_library
    cc -std=c99 -pedantic -Wall -Wextra -Werror -fsyntax-only -x c prefix/include/flashover.h
    c++ -pedantic -Wall -Wextra -Werror -fsyntax-only -x c++ prefix/include/flashover.h
}

@test "the manual's program works" {
    install_library
    code_blocks c "$ROOT/docs/library.md" > hello.c
    grep '^cc hello\|^./hello' "$ROOT/docs/library.md" > build.sh
    bash -e build.sh
    stackcollapse hello.svg > stacks
    printf 'main;draw 30\nmain;parse 60\n' | cmp - stacks
}
