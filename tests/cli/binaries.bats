# Where the names in a perf recording come from, and that they never come from another file.
load common

# Builds ./spin, and ./other with the same code and another name for `descend`.
build_two() {
    compile spin -Ddescend=impostor "$@"
    mv spin other
    compile spin "$@"
}

# refuses CAUSE COMMAND...: the command leaves spin's frames unnamed, and its note gives that cause.
refuses() {
    run -0 --separate-stderr "${@:2}"
    [[ $stderr == *"It $1"* && $output == *"[spin]"* && $output != *impostor* ]] || { echo "$output $stderr"; return 1; }
}

@test "with no build id, a file that was overwritten or replaced is not used" {
    needs_perf
    build_two
    record_to_pipe -g ./spin 60 > perf.data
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
    ./spin 60000 3>&- &
    wait_until [ /proc/$!/exe -ef spin ]
    mv other spin
    stackcollapse -q --attach $! --duration 0.3 | grep 'main;descend'
}

@test "--attach finds a container's binary and JIT map" {
    needs_perf
    unshare -mpf true || skip "no namespaces here"
    compile spin
    mv spin jit.outside
    compile jit
    mv jit jit.inside
    mv jit.outside jit
    unshare -mpf --kill-child sh -c 'mount -c --bind jit.inside jit && mount -t tmpfs none /tmp && exec ./jit 60000 early' 3>&- &
    has_written_map() {
        inner=$(tr -d ' ' < "/proc/$1/task/$1/children")
        [ -s "/proc/$inner/root/tmp/perf-1.map" ]
    }
    wait_until has_written_map $!
    stackcollapse -q --attach "$inner" --duration 0.3 > stacks
    grep -q 'jitted_loop ' stacks
    grep -q '^jit;_start;' stacks
}

@test "--record names JIT code from a map that is written at the end, or deleted then" {
    needs_perf
    compile jit
    stackcollapse -q --jit --record "${WITH_MAP[@]}" ./jit 200 late > stacks
    grep -q 'jitted_loop_\[j\] ' stacks
    flamegraph -q --flamechart -o chart.svg --record ./jit 600 early
    grep -q jitted_loop chart.svg
    stackcollapse --record ./jit 100 never 2>&1 | grep 'JIT frames with no name'
}

@test "a map that an older process left is not used" {
    needs_perf
    compile jit
    record -g "${WITH_MAP[@]}" sh -c 'echo "1000 ffffffffffff impostor" > /tmp/perf-$$.map; sleep 0.1; exec ./jit 60 never'
    run -0 --separate-stderr stackcollapse perf.data
    [[ $stderr == *"another process with the same id"* && $output != *impostor* ]]
}

@test "with no build id, the running kernel's symbols are used only if its addresses match; KSYMBOL records add names" {
    needs_perf
    compile spin
    record_to_pipe -g ./spin 60 3 syscalls > perf.data
    perf script -i perf.data | grep vfs_read > /dev/null || skip "no kernel symbols here"
    stackcollapse -q perf.data | grep vfs_read
    cp perf.data whole.data
    # Change the size of the kernel's mapping, which is stored 16 bytes before its name.
    node -e 'const data = fs.readFileSync("perf.data"); data[data.indexOf("[kernel.kallsyms]_") - 15] ^= 16
        fs.writeFileSync("perf.data", data)'
    run -0 --separate-stderr stackcollapse perf.data
    [[ $stderr == *"nothing else shows"* && $output != *vfs_read* ]]
    # Insert a KSYMBOL record, of type 17, which says that one function covers the kernel's whole mapping.
    node -e 'const data = fs.readFileSync("whole.data"), at = data.indexOf("[kernel.kallsyms]_") - 40
        const end = at + data.readUInt16LE(at + 6), record = Buffer.alloc(80)
        record.writeUInt32LE(17); record.writeUInt16LE(80, 6); data.copy(record, 8, at + 16, at + 28)
        record.write("bpf_prog_1_filter", 24)
        fs.writeFileSync("perf.data", Buffer.concat([data.subarray(0, end), record, data.subarray(end)]))'
    stackcollapse -q --kernel perf.data | grep ';bpf_prog_1_filter_\[k\] '
}

@test "symbols are read from .gnu_debugdata" {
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

@test "a binary does not count as changed when perf links it into its build-id cache" {
    needs_perf
    compile spin
    HOME=$PWD perf record -q --no-bpf-event -e cpu-clock -g -o perf.data ./spin
    [ "$(stat -c %h spin)" = 2 ]
    stackcollapse -q perf.data | grep ';main;'
}
