# Each note about a poor recording, on a recording that really has that trouble.
load common

# only_note PATTERN [PERF_SCRIPT_OPTION]...: the text of perf.data brings one note, which matches, and -q changes no stack.
only_note() {
    perf script "${@:2}" > script.txt 2> /dev/null
    run -0 --separate-stderr stackcollapse script.txt
    echo "$stderr"
    [[ $stderr == *$1* && ${#stderr_lines[@]} == 1 ]]
    stackcollapse -q script.txt > expected
    cmp - expected <<< "$output"
}

@test "a healthy recording prints nothing" {
    needs_perf
    compile spin
    for chains in -g --call-graph=dwarf; do
        record $chains ./spin
        perf script | stackcollapse 2> notes | grep descend
        lacks . notes
    done
}

@test "a stripped program" {
    needs_perf
    compile spin -s
    record -g ./spin
    only_note "% of the weight has frames with no name, most of all in spin. *debug = true"
}

@test "a program without frame pointers" {
    needs_perf
    compile spin -fomit-frame-pointer
    record -g ./spin
    only_note "break after a frame or two. *--call-graph dwarf"
}

@test "a recording without -g" {
    needs_perf
    compile spin
    record ./spin
    only_note "100% of the weight has no call chain. *perf record -g"
}

@test "chains cut at the depth limit" {
    [ "$(cat /proc/sys/kernel/perf_event_max_stack)" = 127 ] || skip "the limit was changed"
    needs_perf
    compile spin
    record -g ./spin 200 300
    only_note "depth limit*perf_event_max_stack"
}

@test "chains cut where the copy of the stack ends" {
    needs_perf
    compile spin
    record --call-graph dwarf,256 ./spin 200 50
    only_note "copy of the stack ends*dwarf,65528" --no-inline
}

@test "kernel frames without names" {
    needs_perf
    compile spin
    record -g ./spin 200 3 syscalls
    perf script | grep ffffffff > /dev/null || skip "the kernel cannot be sampled here"
    # This is how /proc/kallsyms reads under kptr_restrict.
    sed 's/^[0-9a-f]*/0000000000000000/' /proc/kallsyms > kallsyms
    only_note "kernel frames with no name*kptr_restrict" --kallsyms kallsyms
}

@test "JIT code without a perf map" {
    needs_perf
    record -g node -e 'let x = 0; for (let i = 0; i < 3e8; i++) x += i % 7'
    [[ $(perf script | stackcollapse 2>&1 > /dev/null) == *"JIT frames with no name"*--perf-basic-prof* ]]
}

@test "too few samples" {
    needs_perf
    compile spin
    record -F 1000 -g ./spin 60
    only_note "samples are too few to trust"
}

@test "lost samples" {
    needs_perf
    compile spin
    # While perf is stopped, its small buffer overflows.
    record -g -m 2 bash -c 'kill -STOP $PPID; ./spin 300; kill -CONT $PPID; ./spin 300' 2> /dev/null
    perf script --show-lost-events > text 2> /dev/null
    grep -q PERF_RECORD_LOST text || skip "perf reported no loss"
    [[ $(stackcollapse text 2>&1 > /dev/null) == *"lost "*" samples"* ]]
}
