# What particular profilers need beyond the stacks that their fixtures check.
load common

fold() {
    stackcollapse -q "${@:2}" "$FIXTURES/$1"
}

@test "all forms of one Go recording agree" {
    fold pprof/go-cpu.pb.gz --label handler > expected
    grep -q '^handler=/order;net/http' expected
    fold pprof-raw/go-cpu.raw.txt --label handler | cmp - expected
    fold pprof-traces/go-cpu.traces.txt --label handler | cmp - expected
}

@test "OProfile's text and XML call graphs agree, and are called estimates" {
    fold oprofile-xml/tree-callgraph.xml > expected
    fold oprofile/tree-callgraph.txt | cmp - expected
    flamegraph "$FIXTURES/oprofile/tree-callgraph.txt" > out.svg 2> notes
    grep -q estimates notes
    [ "$(xpath out.svg 'count(//text[contains(., "estimates")])')" = 1 ]
}

@test "units reach the graph" {
    title() { flamegraph -q "$FIXTURES/$1" > out.svg; xpath out.svg "string($(frame all))"; }
    [ "$(title pprof/go-cpu.pb.gz)" = "all (830 ms, 100.00%)" ]
    [ "$(title pprof/go-heap.pb.gz)" = "all (31.2 MiB, 100.00%)" ]
    [ "$(title vtune/constructed-top-down-comma.csv)" = "all (2.5 s, 100.00%)" ]
}

@test "metrics are chosen by name, and never added to unlike ones" {
    fold pprof/go-cpu.pb.gz --sample_index=samples | cmp - "$FIXTURES/pprof/go-cpu.samples.folded"
    fold pprof/go-cpu.pb.gz --samples | cmp - "$FIXTURES/pprof/go-cpu.samples.folded"
    fails 2 "the choices are: alloc_objects, alloc_space" stackcollapse --metric cpu "$FIXTURES/pprof/go-heap.pb.gz"
    stackcollapse "$FIXTURES"/pprof/go-{cpu,heap}.pb.gz 2> notes | cmp - "$FIXTURES/pprof/go-cpu.cpu.folded"
    grep -q 'weighed by cpu; left out: .*inuse_space' notes
}

@test "fgprof's leaf-first stacks are reversed, unless the format is named" {
    file=$FIXTURES/fgprof/fgprof-native-leaf-first.txt
    run -0 --separate-stderr stackcollapse "$file"
    [[ $stderr == *"turned over"* && $output == *$'\nruntime.goexit;'* ]]
    [[ $(stackcollapse --format folded "$file") == *";runtime.goexit "* ]]
}

@test "DTrace's drops get a warning" {
    run -0 --separate-stderr stackcollapse "$FIXTURES/dtrace/constructed-warnings.txt"
    [[ $stderr == *"lost 1204 samples"* ]]
}

@test "profiles with only addresses are refused with the command that names them" {
    printf '\0\0\0\0\3\0\0\0\0\0\0\0\240\17\0\0\0\0\0\0' > cpu.prof
    printf 'heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x401000\n' > heap.prof
    fails 1 "pprof --collapsed PROGRAM" stackcollapse cpu.prof
    fails 1 "pprof --collapsed PROGRAM" stackcollapse heap.prof
}

@test "a damaged file gets an error with its line or offset" {
    head -c 3000 "$FIXTURES/pprof/go-cpu-runtime-layout.pb" > cut.pb
    fails 1 "cut.pb: offset " stackcollapse cut.pb
    sed '30s/.*/<\/wrong>/' "$FIXTURES/oprofile-xml/tree-callgraph.xml" > wrong.xml
    fails 1 "wrong.xml: line 30: mismatched tag" stackcollapse wrong.xml
    head -n 20 "$FIXTURES/pprof-raw/go-cpu.raw.txt" > cut.txt
    fails 1 "cut.txt: line 20: the text ends" stackcollapse cut.txt
    sed '4s/0.100000/soon/' "$FIXTURES/vtune/constructed-top-down-comma.csv" > wrong.csv
    fails 1 "wrong.csv: line 4" stackcollapse --strict wrong.csv
}

@test "--list-formats names every format that has fixtures" {
    basename -a "$FIXTURES"/*/ | sort > expected
    stackcollapse --list-formats | cut -d ' ' -f 1 | sort | diff - expected
}

@test "under the name of another tool's collapser, stackcollapse takes that format" {
    for name in folded perf.pl recursive.pl nope; do ln -s "$(command -v stackcollapse)" "stackcollapse-$name"; done
    [[ $(./stackcollapse-folded "$FIXTURES/fgprof/fgprof-native-leaf-first.txt") == *";runtime.goexit "* ]]
    ./stackcollapse-perf.pl -q "$FIXTURES/perf/crlf.txt" | cmp - "$FIXTURES/perf/crlf.folded"
    fails 1 "in the folded format" ./stackcollapse-perf.pl small.folded
    [ "$(echo 'a;a;b 1' | ./stackcollapse-recursive.pl)" = "a;b 1" ]
    fails 2 "no format 'nope'" ./stackcollapse-nope small.folded
}

@test "jstack names the states that it leaves out" {
    run -0 --separate-stderr stackcollapse --no-include-tname "$FIXTURES/jstack/jstack-jdk17-3-dumps.txt"
    [[ $stderr == *"weighed by RUNNABLE; left out: BACKGROUND, BLOCKED, TIMED_WAITING, WAITING"* && $output == java.* ]]
}

@test "a Chrome trace keeps its time order in a flame chart, and --time chooses within it" {
    [ "$(fold chrome-trace/constructed-unclosed.json --flamechart --no-comm --max-depth 2 | xargs)" = "outer 1 outer;a:b 8 outer 1 outer;last 2" ]
    [ "$(fold chrome-trace/constructed-unclosed.json --no-comm --time 0.00001..)" = "outer;last 2" ]
}

@test "a file that an editor, a terminal or a spreadsheet has damaged is refused, with the cause" {
    for file in perf/crlf.txt gdb/bt-full.txt bcc/constructed-offwaketime.txt; do
        tr -d '\r' < "$FIXTURES/$file" | tr '\n' '\r' > damaged
        fails 1 'carriage returns alone' stackcollapse damaged
    done
    sed 's/^  /\xc2\xa0 /' "$FIXTURES/faulthandler/faulthandler-dump-later-repeat.txt" > damaged
    fails 1 'no-break spaces' stackcollapse damaged
    printf '#0  \e[33mmain\e[m () at a.c:1\n' > damaged
    fails 1 'colour codes' stackcollapse damaged
    printf 'Function Stack,CPU Time:Self\nmain,1\n" ""pair<int"," int>""",1.5\n' > damaged
    fails 1 'split at its comma' stackcollapse damaged
}

@test "a spreadsheet's exponents are numbers" {
    printf 'Function Stack,CPU Time:Self\nmain,1.25E+01\n leaf,4e-04\n' > saved.csv
    [ "$(stackcollapse saved.csv)" = $'main 12500000\nmain;leaf 400' ]
}

@test "a trace's events read the same with escapes, exponents and quoted numbers" {
    event() { echo "{\"ph\":\"X\",\"pid\":1,\"tid\":\"t\",\"args\":{\"a\":[\"]}\\\\\\\"\"]},\"name\":$1,\"ts\":$2,\"dur\":$3}"; }
    echo "[$(event '"outer"' 1.5 10), $(event '"inner"' 2 2.25)]" > plain.json
    echo "[$(event '"out\u0065r"' 15e-1 10), $(event '"inner"' '"2"' 2.2500)]" > unusual.json
    [ "$(stackcollapse --no-comm plain.json)" = $'outer 7.75\nouter;inner 2.25' ]
    stackcollapse unusual.json > expected
    stackcollapse plain.json | cmp - expected
}
