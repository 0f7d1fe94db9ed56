load common

WHOLE_STACK='^spin;_start;.*main;descend;descend;descend;leaf[ ;]'

# fake_perf < SCRIPT: puts a script in perf's place. In it, $PERF is the real one.
fake_perf() {
    mkdir -p bin
    { printf '#!/bin/bash\nPERF=%q\n' "$(command -v perf)"; cat; } > bin/perf
    chmod +x bin/perf
    PATH=$PWD/bin:$PATH
}

# without_privilege COMMAND...: with no capability, the kernel treats root as it does an ordinary user.
without_privilege() {
    if [ "$EUID" = 0 ]; then setpriv --bounding-set -all --inh-caps -all "$@"; else "$@"; fi
}

needs_ordinary_perf() {
    needs_perf
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ] || skip "only root may record here"
}

total() {
    awk '{ sum += $NF } END { print sum + 0 }' "$@"
}

@test "--record gives whole stacks without frame pointers, and needs no room on a disk" {
    needs_perf
    compile spin -fomit-frame-pointer
    TMPDIR=/nowhere prlimit --fsize=1000000 flamegraph --record -- ./spin
    stackcollapse flamegraph.svg | grep "$WHOLE_STACK"
}

@test "the command keeps its streams and gets no others, and its status is passed on" {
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
    timeout 20 sh -c 'until find . -name ".kept.data.*" -size +0 | grep -q .; do sleep 0.02; done; sleep 0.2; echo > go'
    wait $target $!
    stackcollapse -q flamegraph.svg > expected
    grep "$WHOLE_STACK" expected
    stackcollapse -q --metric task-clock kept.data | grep '^spin;_start;.*leaf' | cmp - <(grep '^spin;_start;.*leaf' expected)
    [ "$(stat -c %a kept.data)" = 600 ]
    perf script --no-inline -i kept.data | stackcollapse -q | grep 'descend;leaf'
    perf report --no-inline --stdio -g none -i kept.data | grep leaf
}

@test "--duration leaves an attached process running" {
    needs_perf
    compile spin
    ./spin 20000 3>&- &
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
    run -0 setsid -w flamegraph --record -- bash -c './spin 50; kill -INT 0; sleep 20'
    stackcollapse flamegraph.svg | grep descend
}

@test "context switches are counted each time, alone or beside a sampled event" {
    needs_perf
    [[ $EUID = 0 ]] || skip "context switches happen in the kernel"
    compile naps
    for more in "" --event=cpu-clock; do
        stackcollapse -q --samples -o out.folded --call-graph fp --event context-switches $more --keep kept.data --record ./naps
        [ "$(total out.folded)" -ge 190 ]
        perf evlist -F -i kept.data > events
        grep 'context-switches.*sample_period=1$' events
    done
    grep 'cpu-clock.*sample_freq=997' events
}

@test "an ordinary user can record, even with little locked memory" {
    needs_ordinary_perf
    compile spin
    without_privilege prlimit --memlock=65536 stackcollapse --record ./spin 50 | grep "$WHOLE_STACK"
    without_privilege stackcollapse --call-graph fp --record ./spin 50 | grep 'descend;descend'
}

@test "an ordinary user is told why context switches gave no samples" {
    needs_ordinary_perf
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 2 ] || skip "anyone may profile the kernel here"
    without_privilege stackcollapse --event context-switches --record sleep 0.01 2> notes
    grep 'context-switches happens in the kernel' notes
}

@test "root can record without CAP_IPC_LOCK" {
    needs_perf
    [[ $EUID = 0 ]] || skip "this takes root"
    compile spin
    setpriv --bounding-set -ipc_lock --inh-caps -ipc_lock prlimit --memlock=8388608 stackcollapse --record ./spin 50 |
        grep "$WHOLE_STACK"
}

@test "build ids are asked for, unless perf does not know them" {
    needs_perf
    compile spin
    stackcollapse --keep kept.data --record ./spin 20
    perf evlist -v -i kept.data | grep 'build_id: 1'
    fake_perf <<< '[[ $* != *buildid-mmap* ]] && exec "$PERF" "$@"; echo "unknown option buildid-mmap" >&2; exit 129'
    stackcollapse --record ./spin 50 | grep "$WHOLE_STACK"
}

@test "perf's own error is shown, the command does not run, and no file changes" {
    needs_perf
    mkdir out
    echo old | tee out/kept.data > out/graph.svg
    fails 1 "event syntax error: 'bogus'" flamegraph -o out/graph.svg --keep out/kept.data --event bogus --record touch out/ran
    [[ $stderr == *"perf list"* && $stderr != *paranoid* ]]
    [ "$(ls -A out | xargs)" = "graph.svg kept.data" ]
    cat out/* | cmp - <(repeat 2 old)
}

@test "neither a full disk nor perf's death harms the command" {
    needs_perf
    compile spin
    fails 1 "cannot write /dev/full: No space left" flamegraph --keep /dev/full --record sh -c './spin 150; touch first'
    fake_perf <<< 'echo $$ > perf.pid; exec "$PERF" "$@"'
    fails 1 "perf failed while recording" flamegraph --keep kept.data --record sh -c 'kill -9 $(cat perf.pid); ./spin 50; touch second'
    ls first second
    [[ ! -e flamegraph.svg && ! -e kept.data ]]
}

@test "--keep cannot be the output or the command, however it is spelled" {
    ln -s g.svg link
    for kept in g.svg ./g.svg "$PWD/g.svg" link; do
        fails 2 "a file each" flamegraph --keep "$kept" -o g.svg --record true
    done
    fails 2 "a file each" stackcollapse --keep /dev/stdout --record true
    fails 2 "part of the command" stackcollapse --keep small.folded --record ./small.folded
    [ ! -e g.svg ]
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
    fails 1 "install linux-perf" env PATH=/nowhere "$(command -v flamegraph)" --record -- /bin/true
    fake_perf <<< 'printf "Error:\nAccess is limited.\nConsider adjusting perf_event_paranoid\n" >&2; exit 255'
    fails 1 '"Access is limited.". kernel.perf_event_paranoid is' flamegraph --record -- true
    fails 1 "no such command" flamegraph --record -- ./absent
    fails 1 "cannot run ./small.folded: Permission denied" flamegraph --record ./small.folded
    fails 2 "go with --record" flamegraph --duration 3 small.folded
    [ ! -e flamegraph.svg ]
}
