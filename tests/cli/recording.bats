load common

@test "--record gives whole stacks without frame pointers, and leaves no recording behind" {
    needs_perf
    compile spin -fomit-frame-pointer
    mkdir scratch
    TMPDIR=$PWD/scratch flamegraph --record -- ./spin
    stackcollapse flamegraph.svg | grep '^spin;_start;.*main;descend;descend;descend;leaf '
    rmdir scratch
}

@test "the command keeps its streams, its status is passed on, and the recording is private" {
    needs_perf
    compile spin
    mkdir scratch
    run -7 --separate-stderr env TMPDIR="$PWD/scratch" flamegraph -q -o out.svg --record -F 500 --call-graph fp -- \
        bash -c 'cat; stat -c %a scratch/* >&2; ./spin; exit 7' <<< hello
    [ "$output $stderr" = "hello 600" ]
    stackcollapse out.svg | grep descend
}

@test "--attach with --duration, --event and --keep" {
    needs_perf
    compile spin
    ./spin 20000 3>&- &
    flamegraph --attach $! --duration 2 --event task-clock --keep kept.data
    kill $!
    stackcollapse -q flamegraph.svg > expected
    stackcollapse -q --metric task-clock kept.data | cmp - expected
    stackcollapse -q kept.data | grep descend
}

@test "Ctrl-C stops the recording and still draws" {
    needs_perf
    compile spin
    # The command interrupts its whole process group, as a terminal does.
    run -0 setsid -w flamegraph --record -- bash -c './spin; kill -INT 0; sleep 20'
    stackcollapse flamegraph.svg | grep descend
}

@test "--open hands the graph to the browser" {
    mkdir bin
    printf '#!/bin/sh\necho "$1" > opened\n' > bin/xdg-open
    chmod +x bin/xdg-open
    mkfifo opened
    PATH=$PWD/bin:$PATH flamegraph --open small.folded
    realpath flamegraph.svg | cmp - opened
}

@test "without perf, or without leave to use it, the message says what to change" {
    fails 1 "install linux-perf" env PATH=/nowhere "$(command -v flamegraph)" --record -- true
    mkdir bin
    printf '#!/bin/sh\nexit 255\n' > bin/perf
    chmod +x bin/perf
    PATH=$PWD/bin:$PATH fails 1 "kernel.perf_event_paranoid" flamegraph --record -- true
    PATH=$PWD/bin:$PATH fails 1 "no such command" flamegraph --record -- ./absent
    fails 2 "go with --record" flamegraph --duration 3 small.folded
    [ ! -e flamegraph.svg ]
}
