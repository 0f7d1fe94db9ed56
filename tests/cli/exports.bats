# --to pprof and --to speedscope, and reading them back.
load common
load shop

# same_after EXPORT INPUT OPTION...: both give the same output under these options.
same_after() {
    stackcollapse -q "${@:3}" "$2" > expected
    [ -s expected ]
    stackcollapse -q "${@:3}" "$1" | diff expected -
}

@test "pprof keeps metrics, sample counts, threads and modules" {
    write_recording
    sample worker 8 12.000000 3000000 cpu-clock parse >> recording # so that one stack of one thread has two samples
    stackcollapse -q recording -o out.pb.gz
    gzip -t out.pb.gz
    same_after out.pb.gz recording
    same_after out.pb.gz recording --metric page-faults
    same_after out.pb.gz recording --thread '^8$'
    same_after out.pb.gz recording --group-by module
    stackcollapse -q --info recording | sed -n '/Metric/,$p' > expected
    grep -q worker expected
    stackcollapse -q --info out.pb.gz | sed -n '/Metric/,$p' | diff expected -
}

@test "pprof keeps files, lines and inlining" {
    for input in "$FIXTURES"/pprof/go-{cpu,heap}.pb.gz "$FIXTURES/speedscope/speedscope-py-spy.speedscope.json"; do
        stackcollapse -q "$input" -o out.pprof
        same_after out.pprof "$input" --group-by line
        same_after out.pprof "$input" --group-by file
    done
    stackcollapse -q "$FIXTURES/pprof/go-cpu.pb.gz" -o once.pb
    stackcollapse -q once.pb --to pprof | cmp once.pb -
}

@test "names come back exactly, and are not demangled" {
    printf '%s\n' '_ZN3foo3barEv;;a "b" \c</script> 2' 'get https://example.org/?q=1;é_[k] 3' > names.folded
    for form in pprof speedscope; do
        stackcollapse --to "$form" names.folded > out
        same_after out names.folded
    done
}

@test "a metric with no name stays nameless in pprof, even in the smallest profile" {
    stackcollapse --to pprof <<< 'a 1' | stackcollapse --info > info
    grep -q '(no name)' info
}

@test "a differential goes to pprof, and speedscope refuses it" {
    printf 'a;b 5 7\na;c 4 0\nd 3 3\n' > diff.folded
    stackcollapse diff.folded -o out.pb.gz
    same_after out.pb.gz diff.folded
    fails 1 'no form for a differential' stackcollapse --to speedscope diff.folded
}

@test "pprof refuses weights that it cannot hold, and changes no file" {
    echo old > out.pb.gz
    fails 1 'fractional weights' stackcollapse -o out.pb.gz <<< 'a 1.5'
    fails 1 '63 bits' stackcollapse -o out.pb.gz <<< 'a 9223372036854775808'
    [ "$(cat out.pb.gz)" = old ]
    [ "$(stackcollapse --to pprof <<< $'a 1.5\na 0.5' | stackcollapse)" = 'a 2' ]
}

@test "pprof is not written to a terminal" {
    run -2 on_terminal 'stackcollapse --to pprof small.folded'
    [[ $output == *'not written to a terminal'* ]]
}

@test "speedscope has a profile for each thread, in time order" {
    write_recording
    sample worker 8 10.500000 4000000 cpu-clock read >> recording
    sample worker 8 12.000000 3000000 cpu-clock parse >> recording
    stackcollapse -q recording -o out.speedscope.json
    node -e '
        const { shared, profiles } = JSON.parse(fs.readFileSync("out.speedscope.json"));
        for (const { name, unit, samples, weights } of profiles)
            console.log(name, unit, samples.map((stack, i) => `${shared.frames[stack.at(-1)].name}=${weights[i]}`).join());
    ' | sort > profiles
    printf '%s\n' 'shop 7 nanoseconds draw=1000000' 'worker 8 nanoseconds read=4000000,parse=5000000' \
        'worker 9 nanoseconds parse=4000000' | diff - profiles
    same_after out.speedscope.json recording
}

@test "speedscope takes input with no times, and fractions" {
    printf 'b;c 0.25\na 2\nb;c 1\n' > input.folded
    stackcollapse input.folded -o out.speedscope.json
    grep -qF '"weights":[2,1.25]' out.speedscope.json
    same_after out.speedscope.json input.folded
    stackcollapse --flamechart input.folded -o out.speedscope.json
    same_after out.speedscope.json input.folded --flamechart
}

@test "times that are not in nanoseconds come back in their own unit" {
    for input in "$FIXTURES"/{cpuprofile/node.cpuprofile,vtune/constructed-hotspots.csv}; do
        for form in pprof speedscope; do
            stackcollapse -q --to "$form" "$input" > out
            same_after out "$input"
        done
    done
}

@test "pprof keeps the threads when only some samples have one" {
    stackcollapse -q --to pprof "$FIXTURES/perf/columns-comm-time-ip-sym.txt" | stackcollapse --info > info
    grep -q 'tmux: server' info
    grep -qF '[no thread]' info
    stackcollapse --to pprof <<< 'thread 1' | stackcollapse --info > info
    lacks 'no thread' info
}
