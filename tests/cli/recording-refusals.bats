# --record when something is in the way: too little privilege, an old or missing perf, or a bad option.
load common
load recording

needs_ordinary_perf() {
    needs_perf
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ] || skip "only root may record here"
}

@test "an ordinary user can record, even with little locked memory" {
    needs_ordinary_perf
    without_privilege prlimit --memlock=65536 perf record -q -N --no-bpf-event -e cpu-clock true ||
        skip "a recording outside these tests is using this user's locked memory"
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
    [ "$(cat out/* | xargs)" = "old old" ]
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

@test "without perf, or without permission to use it, the message says what to change" {
    fails 1 "install linux-perf" env PATH=/nowhere "$(command -v flamegraph)" --record -- /bin/true
    fake_perf <<< 'printf "Error:\nAccess is limited.\nConsider adjusting perf_event_paranoid\n" >&2; exit 255'
    fails 1 '"Access is limited.". kernel.perf_event_paranoid is' flamegraph --record -- true
    fails 1 "no such command" flamegraph --record -- ./absent
    fails 1 "cannot run ./small.folded: Permission denied" flamegraph --record ./small.folded
    fails 2 "go with --record" flamegraph --duration 3 small.folded
    [ ! -e flamegraph.svg ]
}
