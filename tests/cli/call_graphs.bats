# What the readers of call graphs give besides their stacks.
load common

@test "callgrind's costs stay on their lines, with relative positions and inlined files" {
    printf '%s\n' 'positions: instr line' 'events: Ir' 'fl=a.c' 'fn=main' '0x10 7 1' '+4 +2 20' 'fi=b.h' '+4 3 300' 'fe=a.c' \
        '* 7 4000' > in
    run -0 --separate-stderr stackcollapse --group-by line in
    [ "$output" = $'main:a.c:7 4001\nmain:a.c:9 20\nmain:b.h:3 300' ]
}

@test "the parts of a callgrind file share their names, and keep their threads" {
    printf '%s\n' 'version: 1' 'part: 1' 'thread: 1' 'events: Ir' 'fn=(1) work' '1 5' \
        'part: 1' 'thread: 2' 'events: Ir' 'fn=(1)' '1 70' > in
    run -0 --separate-stderr stackcollapse in
    [ "$output" = 'work 75' ]
    run -0 --separate-stderr stackcollapse --thread 2 in
    [ "$output" = 'work 70' ]
}

@test "a call whose time gprof rounds to nothing keeps its caller" {
    printf '%s\n' 'index % time    self  children    called     name' \
        '                0.00    0.00       1/2           a [2]' \
        '                0.00    0.00       1/2           b [3]' \
        '[1]    100.0    0.01    0.00       2         leaf [1]' > in
    run -0 --separate-stderr stackcollapse in
    [ "$output" = $'a;leaf 5000\nb;leaf 5000' ]
}

@test "Valgrind's trees of allocations are in bytes and blocks" {
    stackcollapse --info "$FIXTURES/callgrind/xtree.callgrind" > info
    grep -q '52 blocks .* totBk$' info
    stackcollapse -q --metric totB --to speedscope "$FIXTURES/callgrind/xtree.callgrind" > exported
    grep -q '"unit":"bytes"' exported
}
