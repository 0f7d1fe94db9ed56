# What all formats share: pipes, compression, threads, notes and the spelling of options.
load common

@test "a pipe, a file and standard input give the same stacks" {
    stackcollapse "$FIXTURES/perf/comm-spaces.txt" | cmp - "$FIXTURES/perf/comm-spaces.folded"
    stackcollapse - < "$FIXTURES/perf/comm-spaces.txt" | cmp - "$FIXTURES/perf/comm-spaces.folded"
    cat "$FIXTURES/perf/comm-spaces.txt" | stackcollapse | cmp - "$FIXTURES/perf/comm-spaces.folded"
}

@test "several inputs merge, whatever their formats and compression" {
    gzip -c small.folded > one.gz
    zstd -qc "$FIXTURES/perf/dso-deleted.txt" > two.zst
    run -0 stackcollapse -q one.gz small.folded two.zst
    [ "$output" = $'main 20\nmain;draw 60\nmain;parse;read 120\nshop;main;step 2000' ]
}

@test "gzip members and zstd frames that follow one another are all read" {
    [ "$( (gzip -c small.folded; gzip -c small.folded) | stackcollapse | head -n 1)" = "main 20" ]
    [ "$( (zstd -qc small.folded; zstd -qc small.folded) | stackcollapse | head -n 1)" = "main 20" ]
}

@test "one thread and many give the same bytes on a large input" {
    awk 'BEGIN { srand(1); for (i = 0; i < 40000; i++) { printf "app %d %d.5: 7 cycles:\n", i % 3, i
        for (d = rand() * 9; d > 0; d--) printf "\t%16x f%d+0x1 (/app)\n", 4096 + i % 7, rand() * 5; print "" } }' > big.txt
    flamegraph -q -n1 big.txt > one.svg
    flamegraph -q -n7 big.txt | cmp - one.svg
    cat big.txt | LC_ALL=de_DE.UTF-8 flamegraph -q -n3 | cmp - one.svg
    [ "$(stackcollapse -q big.txt | total_weight)" = 280000 ]
}

@test "flamegraph draws the same frames from perf text as from its folded form" {
    flamegraph -q --all "$FIXTURES/perf/kernel-modules.txt" > direct.svg
    stackcollapse -q --all "$FIXTURES/perf/kernel-modules.txt" | flamegraph > piped.svg
    stackcollapse -q direct.svg > expected
    stackcollapse piped.svg | cmp - expected
    [ "$(xpath direct.svg "string($(frame nic_poll))")" = "nic_poll (1 µs, 100.00%)" ]
    [ "$(xpath piped.svg "string($(frame nic_poll))")" = "nic_poll (1,000, 100.00%)" ]
}

@test "notes name the events left out and the samples lost, and -q silences them" {
    run -0 --separate-stderr stackcollapse "$FIXTURES/perf/two-events.txt"
    [[ $stderr == *"weighed by cycles; left out: instructions"* ]]
    run -0 --separate-stderr stackcollapse "$FIXTURES/perf/sideband-records.txt"
    [[ $stderr == *"lost 14 samples"* ]]
    run -0 --separate-stderr stackcollapse -q "$FIXTURES/perf/two-events.txt"
    [ -z "$stderr" ]
}

@test "options may be shortened, in any case, and with one dash, as in the Perl scripts" {
    flamegraph --colors=mem --title x small.folded > expected.svg
    flamegraph --color mem -title x small.folded | cmp - expected.svg
    flamegraph small.folded -colors=mem --tit=x | cmp - expected.svg
    flamegraph -qc mem --TITLE x -- small.folded | cmp - expected.svg
    fails 2 "could be any of" flamegraph --font x small.folded
    fails 2 "unknown option --nope" stackcollapse --nope
    fails 2 "--metric needs a value" stackcollapse --metric
    fails 2 "--format takes one of" stackcollapse --format nope
}

@test "--help and --version answer on standard output" {
    [[ $(stackcollapse --help) == *"--metric NAME"* ]]
    [[ $(flamegraph -h) == *"--minwidth"*"--metric NAME"* ]]
    [[ $(flamegraph --version) == "flamegraph (Flashover) "*zstd* ]]
}

@test "a graph of no samples says so, in an SVG and with status 2" {
    run -2 --separate-stderr flamegraph < /dev/null
    [[ $stderr == *"no samples"* ]]
    [ "$(xpath - 'string(//text)' <<< "$output")" = "there are no samples" ]
}

@test "a terminal is not read from" {
    run -2 on_terminal stackcollapse
    [[ $output == *"pipe one in"* ]]
}

@test "long work shows progress on a terminal" {
    mkfifo input
    { repeat 500000 'a;b 1'; wait_until grep -qs 'read . MB' shown; } > input 3>&- &
    on_terminal 'stackcollapse < input' > shown
    [[ $(cat shown) == *"read "?" MB"*"a;b 500000"* ]]
}
