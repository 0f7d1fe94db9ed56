# Installs outside the checkout, in each way that users do, and runs the main job there.
load ../cli/common

make_quietly() {
    env -u MAKEFLAGS -u MAKELEVEL make -s "$@"
}

in_checkout() {
    make_quietly -C "$ROOT" BUILD="${FLASHOVER_BIN:-build}" "$@"
}

# main_job BIN_FOLDER: folds, draws and reads back a recording with the programs there, in an empty environment.
main_job() {
    env -i "$1/stackcollapse-perf" -q < "$FIXTURES/perf/crlf.txt" | env -i "$1/flamegraph" > out.svg
    env -i "$1/stackcollapse" out.svg | cmp - "$FIXTURES/perf/crlf.folded"
    grep -q DecompressionStream out.svg
}

@test "make install and uninstall, with DESTDIR and PREFIX" {
    in_checkout install DESTDIR="$PWD/st age" PREFIX=/opt/f
    main_job "st age/opt/f/bin"
    for link in st\ age/opt/f/bin/stackcollapse-*; do "$link" -q /dev/null; done
    MANWIDTH=200 man --warnings -l "st age/opt/f/share/man/man1/flamegraph.1" > page 2> warnings
    [ ! -s warnings ]
    options=$(flamegraph --help | grep -oE '^ +(-., )?--[a-z_-]+' | grep -o -- '--.*')
    for option in $options; do grep -q -- "$option" page; done
    in_checkout uninstall DESTDIR="$PWD/st age" PREFIX=/opt/f
    find "st age" ! -type d | lacks .
}

@test "the completions work in bash, zsh and fish" {
    flamegraph --describe bash > flamegraph.bash
    source flamegraph.bash
    _flamegraph flamegraph --minw ""
    [ "${COMPREPLY[*]}" = --minwidth ]
    _flamegraph flamegraph p --colors
    [ "${COMPREPLY[*]}" = "perl python purple" ]
    flamegraph --describe fish > flamegraph.fish
    [ "$(HOME=$PWD fish -c 'source flamegraph.fish; complete -C "flamegraph --theme d"' | cut -f 1)" = dark ]
    flamegraph --describe zsh > _flamegraph
    zsh -fc '_arguments() { print -rl -- "$@" }; source ./_flamegraph' | grep -F -- ':THEME:(auto light dark)'
}

@test "the Debian package" {
    in_checkout deb
    package=$(realpath "$BIN"/flashover_*.deb)
    [[ $(dpkg-deb --field "$package" Depends) == *libc6*libexpat1*liblzma5*libyajl2*libzstd1*zlib1g* ]]
    dpkg-deb --extract "$package" root
    main_job root/usr/bin
    [ -f root/usr/share/man/man1/stackcollapse.1.gz ]
    ls root/usr/include/flashover.h root/usr/lib/*/{libflashover.a,pkgconfig/flashover.pc}
    LD_LIBRARY_PATH=$(realpath root/usr/lib/*) python3 "$ROOT/examples/heaviest.py" small.folded graph.svg | grep '^60 main'
}

@test "a clone of a git URL, with the user's compiler and flags" {
    git -C "$ROOT" rev-parse HEAD > /dev/null 2>&1 || skip "this is no git checkout"
    git clone -q "file://$ROOT" clone
    make_quietly -C clone -j4 install PREFIX="$PWD/prefix" CC=clang CFLAGS=-O0 LDFLAGS=-Wl,-rpath,/marker
    rm -rf clone
    main_job prefix/bin
    grep -qa 'clang version' prefix/bin/flamegraph
    grep -qa /marker prefix/bin/flamegraph
}

@test "the tarball builds without git" {
    in_checkout dist
    tar -xzf "$BIN"/flashover-*.tar.gz
    make_quietly -C flashover-* -j4 CFLAGS=-O0 install PREFIX="$PWD/prefix"
    main_job prefix/bin
}
