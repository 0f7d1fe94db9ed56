# Where the names in a perf recording come from, and that they never come from another file.
load common

teardown() {
    if [ -e "/proc/${STARTED:-none}" ]; then kill -KILL "$STARTED"; fi
}

# Builds ./spin, and ./other with the same code and another name for `descend`.
build_two() {
    compile spin -Ddescend=impostor "$@"
    mv spin other
    compile spin "$@"
}

record_pipe_form() {
    perf record -q -N --no-bpf-event -e cpu-clock -F 2000 -g -o - "$@" > perf.data
}

# refuses CAUSE COMMAND...: spin has no names, for that cause.
refuses() {
    run -0 --separate-stderr "${@:2}"
    [[ $stderr == *"It $1"* && $output == *"[spin]"* && $output != *impostor* ]] || { echo "$output $stderr"; return 1; }
}

@test "with no build id, a file that was overwritten or replaced is not used" {
    needs_perf
    build_two
    record_pipe_form ./spin 60
    cat perf.data | stackcollapse -q | grep 'main;descend'
    mkdir -p "root$PWD"
    cp spin "root$PWD"
    cp -p other spin
    refuses "was overwritten" stackcollapse perf.data
    refuses "was overwritten" bash -c 'cat perf.data | stackcollapse'
    refuses "was overwritten" stackcollapse --symfs / perf.data
    mv other spin
    refuses "was rebuilt or replaced" stackcollapse perf.data
    stackcollapse -q --symfs root perf.data | grep '__libc_start.*;main;descend'
}

@test "a file that is replaced during the recording does not lend its names to the earlier one" {
    needs_perf
    build_two
    record -g sh -c './spin 60; mv other spin; sleep 0.05'
    refuses "was rebuilt or replaced" stackcollapse perf.data
}

@test "--symfs takes a flat folder, and reports a missing one" {
    needs_perf
    build_two
    record -g ./spin 60
    mkdir flat
    mv spin flat/any-name
    mv other flat/spin
    stackcollapse -q --symfs flat perf.data | grep '__libc_start.*;main;descend'
    fails 2 "--symfs takes a folder that exists" stackcollapse --symfs missing perf.data
}

@test "--attach names a deleted binary" {
    needs_perf
    build_two
    ./spin 9000 3>&- &
    STARTED=$!
    until [ "/proc/$STARTED/exe" -ef spin ]; do sleep 0.01; done
    mv other spin
    stackcollapse -q --attach "$STARTED" --duration 0.3 | grep 'main;descend'
}

@test "--attach finds a container's binary and JIT map" {
    needs_perf
    unshare -mpf true || skip "no namespaces here"
    compile spin
    mv spin jit.outside
    compile jit
    mv jit jit.inside
    mv jit.outside jit
    unshare -mpf --kill-child sh -c 'mount -c --bind jit.inside jit && mount -t tmpfs none /tmp && exec ./jit 9000 early' 3>&- &
    STARTED=$!
    for _ in {1..200}; do
        inner=$(tr -d ' ' < "/proc/$STARTED/task/$STARTED/children")
        [ ! -s "/proc/$inner/root/tmp/perf-1.map" ] || break
        sleep 0.01
    done
    stackcollapse -q --attach "$inner" --duration 0.3 > stacks
    grep -q 'jitted_loop ' stacks
    grep -q '^jit;_start;' stacks
}

@test "--record names JIT code from a map that is written at the end, or deleted then" {
    needs_perf
    compile jit
    stackcollapse -q --jit --record sh -c 'echo $$ > pid; exec ./jit 200 late' > stacks
    rm "/tmp/perf-$(cat pid).map"
    grep -q 'jitted_loop_\[j\] ' stacks
    flamegraph -q --flamechart -o chart.svg --record ./jit 600 early
    grep -q jitted_loop chart.svg
    stackcollapse --record ./jit 100 never 2>&1 | grep 'JIT frames with no name'
}

@test "a map that an older process left is not used" {
    needs_perf
    compile jit
    record -g sh -c 'echo $$ > pid; echo "1000 ffffffffffff impostor" > /tmp/perf-$$.map; sleep 0.1; exec ./jit 60 never'
    run -0 --separate-stderr stackcollapse perf.data
    rm "/tmp/perf-$(cat pid).map"
    [[ $stderr == *"another process with the same id"* && $output != *impostor* ]]
}

@test "a kernel with no build id must lie exactly where the running one does, and KSYMBOL records name code" {
    needs_perf
    compile spin
    record_pipe_form ./spin 60 3 syscalls
    perf script -i perf.data | grep vfs_read > /dev/null || skip "no kernel symbols here"
    stackcollapse -q perf.data | grep vfs_read
    cp perf.data whole.data
    # The mapping's size is 16 bytes before its name.
    node -e 'const data = fs.readFileSync("perf.data"); data[data.indexOf("[kernel.kallsyms]_") - 15] ^= 16
        fs.writeFileSync("perf.data", data)'
    run -0 --separate-stderr stackcollapse perf.data
    [[ $stderr == *"nothing else shows"* && $output != *vfs_read* ]]
    # A record after the kernel's mapping says that a function covers all of it.
    node -e 'const data = fs.readFileSync("whole.data"), at = data.indexOf("[kernel.kallsyms]_") - 40
        const end = at + data.readUInt16LE(at + 6), record = Buffer.alloc(80)
        record.writeUInt32LE(17); record.writeUInt16LE(80, 6); data.copy(record, 8, at + 16, at + 28)
        record.write("bpf_prog_1_filter", 24)
        fs.writeFileSync("perf.data", Buffer.concat([data.subarray(0, end), record, data.subarray(end)]))'
    stackcollapse -q --kernel perf.data | grep ';bpf_prog_1_filter_\[k\] '
}

@test "symbols in .gnu_debugdata" {
    needs_perf
    compile spin
    objcopy --only-keep-debug spin mini
    xz mini
    strip spin
    objcopy --add-section .gnu_debugdata=mini.xz spin
    record -g ./spin 60
    stackcollapse -q perf.data | grep 'main;descend'
}

@test "a dwz file is used if it is the right one" {
    needs_perf
    build_two
    dwz -m common.debug -M common.debug spin other
    record -g ./spin 60
    (cd /; stackcollapse -q --inline "$OLDPWD/perf.data") | grep ';leaf;count_inlined '
    mv other common.debug
    run -0 --separate-stderr stackcollapse --inline perf.data
    [[ $stderr == *"dwz file that is missing"* && $output == *"descend;leaf "* ]]
}

@test "debug sections that cannot be unpacked get a note" {
    needs_perf
    compile spin
    record -g ./spin 60
    objcopy --compress-debug-sections=zstd spin || skip "objcopy has no zstd"
    run -0 --separate-stderr stackcollapse --inline perf.data
    [[ $output != *count_inlined* ]] || skip "this elfutils reads zstd"
    [[ $stderr == *"cannot unpack"* ]]
    objcopy --decompress-debug-sections spin
    stackcollapse -q --inline perf.data | grep count_inlined
}

@test "the link that perf makes in its build-id cache is no change to a binary" {
    needs_perf
    compile spin
    HOME=$PWD perf record -q --no-bpf-event -e cpu-clock -g -o perf.data ./spin
    [ "$(stat -c %h spin)" = 2 ]
    stackcollapse -q perf.data | grep ';main;'
}
