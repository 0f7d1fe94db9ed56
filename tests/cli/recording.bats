# --record and --attach, when all goes well. recording-refusals.bats has the obstacles.
load common
load recording

@test "--record gives whole stacks without frame pointers, and needs no room on a disk" {
    needs_perf
    compile spin -fomit-frame-pointer
    TMPDIR=/nowhere prlimit --fsize=1000000 flamegraph --record -- ./spin
    stackcollapse flamegraph.svg | grep "$WHOLE_STACK"
}

@test "no sample is lost while the reader is held up for longer than perf's buffer lasts" {
    needs_perf
    compile spin
    mkfifo slow ended
    # The reader waits on this pipe until the command has made 20 MB of samples.
    { read -r _ < ended; cat > /dev/null; } < slow 3>&- &
    stackcollapse --samples --keep slow --record sh -c './spin 600; echo > ended' > out.folded 2> notes
    lacks lost notes
    [ "$(total_weight out.folded)" -ge 500 ]
}

@test "the command keeps its standard streams and inherits no other descriptors, and its status is passed on" {
    needs_perf
    compile spin
    script='cat; echo aside >&2; ls /proc/$$/fd > "$0"; ./spin 50; exit 7'
    run -7 bash -c "$script" alone < /dev/null
    run -7 --separate-stderr flamegraph -q -o out.svg --record -F 500 --call-graph fp bash -c "$script" recorded <<< hello
    [ "$output" = hello ]
    [ "$stderr" = aside ]
    [ "$(wc -l < recorded)" -le "$(wc -l < alone)" ]
    stackcollapse out.svg | grep descend
}

@test "the command's output stays out of a result on standard output" {
    needs_perf
    compile spin
    flamegraph -q -o - --record sh -c 'echo chatter; ./spin 50' > out.svg 2> aside
    xmllint --huge --noout out.svg
    stackcollapse -q --record sh -c 'echo chatter; ./spin 50' > out.folded 2>> aside
    grep "$WHOLE_STACK" out.folded
    lacks chatter out.folded
    repeat 2 chatter | cmp - aside
}

@test "options end at the command's first word, and the title names the program alone" {
    needs_perf
    compile spin
    printf '#!/bin/sh\necho "$@" > arguments\n./spin 50\n' > build
    chmod +x build
    flamegraph --record ./build -o prog -- --title secret
    [ "$(cat arguments)" = "-o prog -- --title secret" ]
    [ ! -e prog ]
    grep -F '>build</text>' flamegraph.svg
    lacks secret flamegraph.svg
    fails 2 "--record must come before the command" flamegraph ./build -o prog --record
}

@test "nothing of our own gets into the profile" {
    needs_perf
    compile spin
    stackcollapse -q -F 20000 --call-graph fp --record ./spin 5 > out.folded
    [ "$(cut -d ';' -f 1 out.folded | cut -d ' ' -f 1 | sort -u)" = spin ]
}

@test "--attach follows a process to its end, and --keep gives a private file that we and perf read" {
    needs_perf
    compile spin
    mkfifo go
    sh -c 'read -r _ < go; exec ./spin 100' 3>&- &
    target=$!
    flamegraph --attach $target --event task-clock --keep kept.data 3>&- &
    # The recording has begun once some of it is written.
    wait_until sh -c 'test -s .kept.data.*'
    sleep 0.2
    echo > go
    wait $target $!
    stackcollapse -q flamegraph.svg > expected
    grep "$WHOLE_STACK" expected
    stackcollapse -q --metric task-clock kept.data | cmp - expected
    [ "$(stat -c %a kept.data)" = 600 ]
    perf script --no-inline -i kept.data | stackcollapse -q | grep 'descend;leaf'
    perf report --no-inline --stdio -g none -i kept.data | grep leaf
}

@test "--duration leaves an attached process running" {
    needs_perf
    compile spin
    ./spin 60000 3>&- &
    stackcollapse --attach $! --duration 1 > out.folded
    kill $!
    grep descend out.folded
}

@test "--duration counts from when perf is ready, and ends all that the command started" {
    needs_perf
    compile spin
    fake_perf <<< 'sleep 1.1; exec "$PERF" "$@"'
    # One is an orphan in a session of its own, and the other a plain child.
    stackcollapse --duration 1 --record bash -c \
        '(setsid sleep 60 & echo $! > pids); ./spin 60000 & echo $! >> pids; wait' > out.folded
    grep descend out.folded
    [ "$(wc -l < pids)" = 2 ]
    while read -r pid; do [ ! -e "/proc/$pid" ]; done < pids
}

@test "Ctrl-C stops the recording and still draws" {
    needs_perf
    compile spin
    # The command interrupts its whole process group, as a terminal does.
    run -0 env --default-signal=INT setsid -w flamegraph --record -- bash -c './spin 50; kill -INT 0; sleep 20; touch finished'
    [ ! -e finished ]
    stackcollapse flamegraph.svg | grep descend
}

@test "context switches are counted each time, alone or beside a sampled event" {
    needs_perf
    [[ $EUID = 0 ]] || skip "context switches happen in the kernel"
    compile naps
    for more in "" --event=cpu-clock; do
        stackcollapse -q --samples -o out.folded --call-graph fp --event context-switches $more --keep kept.data --record ./naps
        [ "$(total_weight out.folded)" -ge 190 ]
        perf evlist -F -i kept.data > events
        grep 'context-switches.*sample_period=1$' events
    done
    grep 'cpu-clock.*sample_freq=997' events
}

@test "--open hands the graph to the browser" {
    mkdir bin
    printf '#!/bin/sh\necho "$1" > opened\n' > bin/xdg-open
    chmod +x bin/xdg-open
    mkfifo opened
    PATH=$PWD/bin:$PATH flamegraph --open small.folded
    realpath flamegraph.svg | cmp - opened
}
