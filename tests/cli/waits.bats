# The metrics off-cpu and wall, from made-up recordings. waits-recorded.bats has real ones.
load common

# records [LAYOUT] < LINES: writes perf.data. tests/programs/wait_records.c explains the lines.
records() {
    [ -x wait_records ] || compile wait_records
    ./wait_records "$@" > perf.data
}

# gives ARGUMENT... < EXPECTED: compares the folded stacks, with their weights in milliseconds.
gives() {
    stackcollapse -q "$@" < /dev/null | awk '{ $NF /= 1e6; print }' > actual
    diff - actual
}

# sample THREAD SECONDS EVENT FUNCTION...: one sample of perf script's, with the innermost function first.
sample() {
    printf '%s [000] %s: %s\n' "$1" "$2" "$3"
    printf '\t            1000 %s+0x1 (/bin/app)\n' "${@:4}"
    echo
}

# Thread 11 is blocked from 0 to 2 s and then runs. Thread 12 is preempted from 1 s to the end, at 3 s.
two_threads() {
    sample 'one 10/11' 10.000000 '1 context-switches:' __schedule schedule nap main
    echo 'one 10/11 [000] 10.000000: PERF_RECORD_SWITCH OUT'
    sample 'two 10/12' 11.000000 '1 context-switches:' schedule spin main
    echo 'two 10/12 [000] 11.000000: PERF_RECORD_SWITCH OUT preempt'
    echo 'one 10/11 [000] 12.000000: PERF_RECORD_SWITCH IN'
    sample 'one 10/11' 13.000000 '1000000000 cpu-clock:' work main
}

@test "waits follow the options that name and choose threads" {
    two_threads > in.txt
    gives --metric wall in.txt <<< $'one;main;nap;[blocked] 2000\none;main;work 1000\ntwo;main;spin;[preempted] 2000'
    gives --metric off-cpu --no-comm in.txt <<< $'main;nap;[blocked] 2000\nmain;spin;[preempted] 2000'
    gives --metric off-cpu --pid in.txt <<< $'one-10;main;nap;[blocked] 2000\ntwo-10;main;spin;[preempted] 2000'
    gives --metric off-cpu --tid --thread 12 in.txt <<< 'two-10/12;main;spin;[preempted] 2000'
}

@test "--time cuts a wait, and a flame chart has it in its place" {
    two_threads > in.txt
    gives --metric off-cpu --time 0.5..1.25 in.txt <<< $'one;main;nap;[blocked] 750\ntwo;main;spin;[preempted] 250'
    { sample 'one 10/11' 9.000000 '1000000000 cpu-clock:' work main; two_threads; } > in.txt
    gives --metric wall --flamechart --thread one in.txt <<< $'one;main;work 1000\none;main;nap;[blocked] 2000\none;main;work 1000'
}

@test "a wait takes the whole stack of its switch, or else the short one, and never an earlier one" {
    for order in 'whole short' 'short whole' short ''; do
        for kind in $order; do
            [ "$kind" = short ] || sample 'one 11' 10.000000 '1 switch-stack:' nap main
            [ "$kind" = whole ] || sample 'one 11' 10.000000 '1 switch-stack-short:' nap
        done
        echo 'one 11 [000] 10.000000: PERF_RECORD_SWITCH OUT'
        echo 'one 11 [000] 11.000000: PERF_RECORD_SWITCH IN'
    done > in.txt
    gives --metric off-cpu in.txt <<< $'one;[blocked] 1000\none;main;nap;[blocked] 2000\none;nap;[blocked] 1000'
}

@test "sched_switch alone ends a wait at the switch back to the thread" {
    {
        sample 'one 11' 10.000000 'sched:sched_switch: prev_comm=one prev_pid=11 prev_prio=120 prev_state=S ==> next_comm=two next_pid=12 next_prio=120' nap main
        sample 'two 12' 12.000000 'sched:sched_switch: two:12 [120] R ==> one:11 [120]' spin main
        sample 'one 11' 15.000000 'sched:sched_switch: one:11 [120] Z ==> two:12 [120]' exit main
        sample 'two 12' 19.000000 'sched:sched_switch: two:12 [120] X ==> swapper/0:0 [120]' exit main
    } > in.txt
    gives --metric off-cpu in.txt <<< $'one;main;nap;[blocked] 2000\ntwo;main;spin;[preempted] 3000'
}

@test "switch records of a whole processor are read, and the idle task does not wait" {
    records <<< 'comm 7 1000 0  comm 8 1000 0
        wide-out 7 1000 8  wide-in 8 1000 7  wide-preempt 8 1100 0  wide-in 0 1100 8
        wide-out 0 1300 7  wide-in 7 1300 0  wide-in 8 1500 0'
    gives --metric off-cpu perf.data <<< $'t7;[blocked] 300\nt8;[preempted] 400'
}

@test "waits that are open at the start or the end count for the part within the recording" {
    records <<< 'comm 7 0 0  comm 8 0 0  comm 9 0 0  run 7 1000 1  out 7 1100 0  in 8 1200 0  run 8 1500 1'
    gives --metric off-cpu perf.data <<< $'t7;[blocked] 400\nt8;[blocked] 200\nt9;[blocked] 500'
}

@test "lost records are not mistaken for a wait" {
    records <<< 'comm 7 1000 0  out 7 1000 0  in 7 1010 0  out 7 1020 0  lost 7 5000 9  in 7 5005 0  out 7 5010 0  run 7 9000 1'
    gives --metric off-cpu perf.data <<< 't7;[blocked] 15'
    stackcollapse --metric off-cpu perf.data 2>&1 | grep 'in doubt were left out'
    records <<< 'comm 7 1000 0  out 7 1000 0  in 7 1010 0  out 7 1020 0  run 8 9000 1  lost-in-total 0 0 9'
    gives --metric off-cpu perf.data <<< 't7;[blocked] 10'
}

@test "many threads give the same bytes on any number of workers" {
    awk 'BEGIN { for (i = 0; i < 60000; i++) {
        tid = 1000 + i % 500; head = sprintf("t%d %d [000] %.6f:", tid, tid, 10 + i / 1000)
        if (int(i / 500) % 2) print head, "PERF_RECORD_SWITCH IN"
        else printf "%s 1 cs:\n\t            1000 f%d+0x1 (/bin/app)\n\n%s PERF_RECORD_SWITCH OUT\n", head, i % 7, head } }' > in.txt
    awk 'BEGIN { for (i = 0; i < 60000; i++) print int(i / 500) % 2 ? "in" : "out", 1000 + i % 500, 1000 + i, 0 }' | records
    for input in in.txt perf.data; do
        stackcollapse -q --metric off-cpu --threads 1 $input > one
        [ "$(awk '{ sum += $NF / 1e6 } END { print sum }' one)" = 15000000 ]
        stackcollapse -q --metric off-cpu --threads 5 $input | cmp - one
        flamegraph -q --metric wall --threads 1 $input -o one.svg
        flamegraph -q --metric wall --threads 5 $input -o - | cmp - one.svg
    done
}

@test "perf's --off-cpu is read in both layouts, and leaves the other samples their times" {
    for layout in old new; do
        records $layout <<< 'comm 1 0 0  comm 7 0 0  run 7 1000 1  run 7 2000 2  summed 7 2500 900'
        gives --metric offcpu-time perf.data <<< 't7;[unknown] 900'
        gives --metric off-cpu perf.data <<< 't7;[unknown] 900'
        gives --time 0.5..1.1 perf.data <<< 't7;[unknown] 2'
        flamegraph -q perf.data -o graph.svg
        gives --time 0.5..1.1 graph.svg <<< 't7;[unknown] 2'
        run -1 stackcollapse --metric wall perf.data
        [[ $output == *'no switch records'* ]]
    done
}

@test "for wall time, too few samples get a note only if most of the time was spent running" {
    records <<< 'comm 7 1000 0  run 7 1000 1  out 7 1000 0  in 7 2000 0'
    stackcollapse --metric wall perf.data 2> notes
    lacks 'too few' notes
    grep 'times but no stacks' notes
    records <<< 'comm 7 1000 0  run 7 1000 90  out 7 1000 0  in 7 1010 0'
    stackcollapse --metric wall perf.data 2>&1 | grep '1 sample is too few'
}
