# --wall, and the waits in real recordings, against the program's own clock.
load common

needs_switch_stacks() {
    needs_perf
    [[ $EUID = 0 ]] || skip "context switches happen in the kernel"
}

needs_tracepoints() {
    needs_switch_stacks
    [ -r /sys/kernel/tracing/events/sched/sched_switch/format ] || skip "tracefs is not mounted"
}

# weighs_between FILE PATTERN LEAST MOST: the matching stacks weigh between these numbers of nanoseconds.
weighs_between() {
    local weight
    weight=$(grep -E "$2" "$1" | total_weight)
    echo "$2 weighs $weight, and should weigh from $3 to $4"
    ((weight >= $3 && weight <= $4))
}

# is_near FILE PATTERN NANOSECONDS: the matching stacks weigh that much, within 2%.
is_near() {
    weighs_between "$1" "$2" $(($3 * 98 / 100)) $(($3 * 102 / 100))
}

# The waits of perf.data match what tests/programs/waits.c printed to `clock`, and perf script's text gives the same.
check_waits() {
    stackcollapse -q --metric off-cpu perf.data > off-cpu
    [ "$(wc -l < clock)" = 5 ]
    while read -r thread function waited _; do
        is_near off-cpu "^$thread;.*;$function;" "$waited"
    done < clock
    grep '^sleeper;.*in_sleep.*;\[blocked\] ' off-cpu
    grep '^looper;.*in_loop.*;\[preempted\] ' off-cpu
    lacks 'schedule;\[' off-cpu
    perf script -i perf.data --no-inline --ns --show-switch-events --show-task-events |
        stackcollapse -q --metric off-cpu | by_thread > from-text
    by_thread < off-cpu | diff - from-text
}

# perf and we may choose different names for one function, so this keeps each stack's first and last frames.
by_thread() {
    sed 's/;.*;/;/' | stackcollapse -q
}

@test "a sleep, a lock, a pipe and a preempted loop match the program's clock" {
    needs_switch_stacks
    compile waits -pthread -D_GNU_SOURCE
    stackcollapse --wall --keep perf.data -o wall --record ./waits > clock 2> notes
    check_waits
    while read -r thread _ _ lived; do
        is_near wall "^${thread}[; ]" "$lived"
    done < clock
    lacks 'switch\|too few' notes
}

@test "sched_switch gives the same waits beside switch records" {
    needs_tracepoints
    compile waits -pthread -D_GNU_SOURCE
    stackcollapse -q --wall --event sched:sched_switch --keep perf.data -o wall --record ./waits > clock
    check_waits
}

@test "sched_switch alone tells blocked from preempted" {
    needs_tracepoints
    compile waits -pthread -D_GNU_SOURCE
    stackcollapse -q --event cpu-clock,sched:sched_switch --keep perf.data -o cpu --record ./waits > clock
    stackcollapse -q --metric off-cpu perf.data > off-cpu
    grep -v in_loop clock > blocked
    # A wait lasts until the thread is next seen, which may be a sample's interval late.
    while read -r thread function waited _; do
        is_near off-cpu "^$thread;.*;$function;.*blocked" "$waited"
    done < blocked
    grep '^looper;.*in_loop.*;\[preempted\] ' off-cpu
    perf script -i perf.data --no-inline --ns --show-task-events | stackcollapse -q --metric off-cpu | by_thread > from-text
    by_thread < off-cpu | diff - from-text
}

@test "a thread that hangs for good waits for the whole recording" {
    needs_perf
    sleep 60 3>&- &
    wait_until grep -q '(sleep) S' /proc/$!/stat
    # A busy machine may be late to stop, so the only upper bound is how long the command took.
    start=$(date +%s%N)
    stackcollapse -q --wall --attach $! --duration 0.5 --keep kept.data > attached
    weighs_between attached '^sleep;.*blocked' 450000000 $(($(date +%s%N) - start))
    stackcollapse -q --metric wall kept.data | cmp - attached
    perf script -i kept.data
    # Here some of the duration goes on starting the program.
    start=$(date +%s%N)
    stackcollapse -q --wall --duration 1 --record sleep 60 > recorded
    weighs_between recorded '^sleep;.*blocked' 700000000 $(($(date +%s%N) - start))
}

@test "without privilege the waits have times, and one note says how to get stacks" {
    needs_switch_stacks
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 2 ] || skip "this takes the kernel's default setting"
    compile waits -pthread -D_GNU_SOURCE
    without_privilege stackcollapse --wall -o wall --record ./waits > clock 2> notes
    while read -r thread _ waited _; do
        is_near wall "^$thread;.(blocked|preempted)" "$waited"
    done < clock
    [ "$(grep -c 'perf_event_paranoid=1' notes)" = 1 ]
    lacks 'switch' notes
}

@test "missing names are noted for wall too" {
    needs_switch_stacks
    compile naps -s
    stackcollapse --wall --record ./naps 2>&1 > /dev/null | grep 'frames with no name, most of all in naps'
}

@test "when threads switch too fast for whole stacks, the recording goes on with short ones" {
    needs_switch_stacks
    compile waits -pthread -D_GNU_SOURCE
    stackcollapse --wall --metric off-cpu -o off-cpu --record ./waits 30000 20 2> notes
    grep 'could not keep up' notes
    awk '/;(ask|answer);/ { named += $NF } { all += $NF } END { exit named < 0.9 * all }' off-cpu
}

@test "a note suggests --wall if the program mostly waited, unless the recording was short" {
    needs_perf
    compile spin
    stackcollapse --record sh -c './spin 20; sleep 0.6' 2>&1 | grep -e 'ran for only .*--wall'
    # On a busy machine this may last half a second too, and then the note is right.
    stackcollapse --record sh -c './spin 20; sleep 0.1' 2>&1 | lacks 'of 0\.[0-4]. s; --wall'
}
