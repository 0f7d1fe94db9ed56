# perf.data, read directly, against what perf script makes of the same recording.
load common

# agrees PER_MILLE [OPTION]...: reading perf.data gives the same total as reading the text of perf script, and at least
# that share of the weight is in identical stacks. It leaves the two results in `ours` and `theirs`.
agrees() {
    stackcollapse -q --no-inline "${@:2}" perf.data > ours
    # Times rounded to microseconds could put a sample on the other side of --time.
    perf script --header --ns --no-inline ${SCRIPT_FIELDS:+-F $SCRIPT_FIELDS} 2> /dev/null | stackcollapse -q "${@:2}" > theirs
    # perf names the vDSO's functions only from its build-id cache, which these recordings leave alone.
    awk -v least="$1" '{ weight = $NF; sub(/ [0-9]+$/, ""); gsub(/[^;]*vdso[^;]*/, "vdso") }
        NR == FNR { ours[$0] += weight; our_total += weight; next }
        { shared = weight < ours[$0] ? weight : ours[$0]; ours[$0] -= shared; same += shared; their_total += weight }
        END { print our_total, their_total, same; exit !(our_total && our_total == their_total && same * 1000 >= our_total * least) }
    ' ours theirs || { diff ours theirs | sed -n 1,20p; return 1; }
}

build_busy() {
    compile spin "$@"
    compile busy -pthread "$@"
    for name in one two; do
        compile plugin -shared -fPIC -DWORK="work_$name" "$@"
        mv plugin "$name.so"
    done
}

BUSY=(./busy ./spin ./one.so ./two.so)

@test "threads, fork, exec, signals and dlopen, with frame pointers" {
    needs_perf
    build_busy
    record -F 10000 -g "${BUSY[@]}"
    agrees 995
    grep -q '^pool_2;.*count ' ours
    grep -q '^spin;.*descend' ours
    grep -q 'work_one ' ours
    grep -q 'work_two ' ours
    SCRIPT_FIELDS=+pid agrees 995 --tid --all --samples
    agrees 995 --time 0.02..0.1 --no-comm
}

@test "threads, fork, exec, signals and dlopen, with DWARF and no frame pointers" {
    needs_perf
    build_busy -fomit-frame-pointer
    record --call-graph dwarf "${BUSY[@]}"
    # After an exec, perf itself unwinds through the old program's copy of libc, and loses frames.
    # It also names a signal's trampoline by the byte before it.
    agrees 990 --ignore '^(spin|in_handler)$'
    stackcollapse -q perf.data | grep '^spin;_start;.*;main;descend;descend;descend;leaf;count_inlined '
    stackcollapse -q perf.data | grep '^busy;_start;.*;main;.*;in_handler;count '
    stackcollapse -q -n5 perf.data > expected
    stackcollapse -q -n1 perf.data | cmp - expected
}

@test "C++ templates and lambdas, with frame pointers and with DWARF" {
    needs_perf
    c++ -O1 -g -fno-omit-frame-pointer "$ROOT/tests/programs/shapes.cpp" -o shapes
    record -F 10000 -g ./shapes
    agrees 995
    record --call-graph dwarf ./shapes
    agrees 990
    grep -q 'geo::Grid<long>::area;' ours
    stackcollapse -q --no-demangle perf.data | grep _ZNK3geo4Grid
}

@test "a stripped program, and its separate debug file" {
    needs_perf
    compile spin
    objcopy --only-keep-debug spin spin.debug
    strip spin
    record -g ./spin
    agrees 995
    agrees 995 --addrs
    [[ $(stackcollapse perf.data 2>&1) == *"in spin. It is stripped"* ]]
    objcopy --add-gnu-debuglink spin.debug spin
    stackcollapse -q perf.data | grep 'main;descend'
}

@test "Node.js with a perf map" {
    needs_perf
    record -F 10000 -g "${WITH_MAP[@]}" node --perf-basic-prof -e '
        const fib = function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2) }; fib(39)'
    agrees 995 --jit
    grep -q 'fibonacci.*_\[j\]' ours
}

@test "the pipe form, -z, and a file that comes through a pipe or gzip" {
    needs_perf
    compile spin
    record_to_pipe -g ./spin | tee perf.data | stackcollapse -q --no-inline > piped
    agrees 995
    cmp piped ours
    record -z --call-graph dwarf ./spin
    agrees 990
    cat perf.data | stackcollapse -q --no-inline | cmp - ours
    gzip -c perf.data | stackcollapse -q --no-inline | cmp - ours
}

@test "several events, and no call chains" {
    needs_perf
    compile spin
    record -e page-faults ./spin
    agrees 995 --metric cpu-clock
    agrees 990 --metric page-faults
    [[ $(stackcollapse perf.data 2>&1) == *"left out: "* ]]
}

@test "a binary that was rebuilt is never used, but the old one under --symfs or in the cache is" {
    needs_perf
    compile spin
    record -g ./spin
    mkdir -p "root$PWD"
    cp spin "root$PWD"
    HOME=$PWD perf buildid-cache --add spin
    compile spin -O0
    run -0 --separate-stderr env HOME=/nowhere stackcollapse perf.data
    [[ $stderr == *"in spin. It was rebuilt"* && $output != *descend* ]]
    HOME=/nowhere stackcollapse -q --symfs root perf.data | grep 'main;descend'
    HOME=$PWD stackcollapse -q perf.data | grep 'main;descend'
}

@test "another kernel's symbols are never used" {
    needs_perf
    compile spin
    record -g ./spin 200 3 syscalls
    id=$(perf buildid-list -k 2> /dev/null) || skip "the kernel has no build id"
    perf script | grep vfs_read > /dev/null || skip "no kernel symbols here"
    stackcollapse -q perf.data | grep vfs_read
    node -e 'const data = fs.readFileSync("perf.data"); data[data.lastIndexOf(Buffer.from(process.argv[1], "hex"))] ^= 1
        fs.writeFileSync("perf.data", data)' "$id"
    run -0 --separate-stderr stackcollapse perf.data
    [[ $stderr == *"not the one running now"* && $output != *vfs_read* ]]
}

@test "--inline and --context, for perf.data and for text" {
    needs_perf
    compile spin
    for chains in --call-graph=dwarf -g; do
        record $chains ./spin
        stackcollapse -q --context perf.data | grep ';descend:spin.c:[0-9]*;.*leaf:spin.c:20;count_inlined:spin.c:1[23] '
        for inline in --no-inline --inline; do
            perf script $inline | stackcollapse -q --inline > text
            grep -q ';leaf;count_inlined [0-9]*$' text
            lacks 'count_inlined;count_inlined' text
        done
    done
    stackcollapse -q perf.data | lacks count_inlined
    stackcollapse -q --srcline perf.data | grep ';leaf:spin.c:1[23] '
}

@test "what the reader does not cover goes through perf script" {
    needs_perf
    compile spin
    perf record -q -N --no-bpf-event -e '{cpu-clock,task-clock}:S' -F 2000 -g -o perf.data ./spin || skip "perf cannot sample groups here"
    run -0 --separate-stderr stackcollapse perf.data
    [[ $stderr == *"read through \`perf script\`"* ]]
    expected=$(perf script --no-inline | stackcollapse -q)
    [ "$output" = "$expected" ]
    fails 1 "perf is not installed" env PATH=/nowhere "$(command -v stackcollapse)" perf.data
}

@test "a recording cut short by a kill gives its complete records; a cut-off or damaged file is an error" {
    needs_perf
    compile spin
    run -137 record -g -m 4 bash -c './spin 300; kill -KILL $PPID'
    run -0 --separate-stderr stackcollapse perf.data
    [[ $stderr == *"cut short"* && $output == *"main;descend"* ]]
    record -g ./spin
    head -c 9000 perf.data > cut.data
    fails 1 "cut.data: offset 9000: the file is cut off" stackcollapse cut.data
    dd if=/dev/zero of=perf.data bs=1 seek=9000 count=500 conv=notrunc 2> /dev/null
    fails 1 "perf.data: offset 9" stackcollapse perf.data
}
