# What is in a perf recording by default: which event, which frames, and all of its bytes.
load common

# pipe_form SCRIPT: prints a perf.data of two events. The script calls sample(EVENT) and record(TYPE, MISC, WORD...).
pipe_form() {
    node -e 'const parts = [Buffer.from("PERFILE2\x10\0\0\0\0\0\0\0")]
        const record = (type, misc, ...words) => parts.push(Buffer.from(new BigUint64Array(
            [BigInt(type) | BigInt(misc) << 32n | BigInt(8 + 8 * words.length) << 48n, ...words.map(BigInt)]).buffer))
        const [clock, faults] = [0, 2], sample = event => record(9, 2, event + 1, 4096, 5)
        for (const event of [clock, faults]) record(64, 0, 64 * 2 ** 32 + 1, event, 1, 0x10003, 0, 0, 0, 0, event + 1)
        eval(process.argv[1])
        fs.writeFileSync(1, Buffer.concat(parts))' "$1"
}

@test "inlined functions are there by default for DWARF stacks, under their full names" {
    needs_perf
    c++ -O2 -g "$ROOT/tests/programs/inlined.cpp" -o inlined
    record --all-user --call-graph dwarf ./inlined # some of the kernel's functions end in `run` too
    stackcollapse -q perf.data | tee stacks
    grep -F ';main;(anonymous namespace)::Parser::run ' stacks
    grep -F ';main;(anonymous namespace)::Writer::run ' stacks
    [ "$(grep -c ';main;main::.*::operator() ' stacks)" = 2 ]
    stackcollapse -q --no-inline perf.data | lacks 'run \|operator()'
}

@test "the C library's inlined functions are there only on request" {
    needs_perf
    compile spin
    mv spin libc.so.0
    record --call-graph dwarf ./libc.so.0 50
    stackcollapse -q perf.data | grep ';leaf [0-9]*$'
    stackcollapse -q perf.data | lacks count_inlined
    stackcollapse -q --inline perf.data | grep ';leaf;count_inlined '
}

@test "--no-inline leaves out the inlined functions that perf script lists" {
    printf 'app 1 1.0: 1 cycles:\n' > text
    printf '\t%16s %s\n' 10 'tiny+0x1 (inlined)' 10 'leaf+0x1 (/app)' 20 'alias+0x2 (inlined)' 30 'main+0x3 (/app)' >> text
    [ "$(stackcollapse -q text)" = 'app;main;alias;leaf;tiny 1' ]
    [ "$(stackcollapse -q --no-inline text)" = 'app;main;alias;leaf 1' ]
}

@test "a signal's trampoline has its own name" {
    needs_perf
    [ "$(uname -m)" = x86_64 ] || skip "the trampoline is in libc only on x86-64"
    compile busy -static -pthread 2> /dev/null
    record --call-graph dwarf ./busy /bin/true
    stackcollapse -q perf.data | grep ';main;.*;__restore_rt;in_handler;count '
}

@test "the default metric is the first event named, though another is sampled first" {
    needs_perf
    compile spin
    perf record -q -N --no-bpf-event -e cpu-clock/period=20000000/,page-faults/period=1/ -o perf.data ./spin 100
    [[ $(perf script | head -1) == *page-faults* ]]
    run -0 --separate-stderr stackcollapse perf.data
    [[ $stderr == *"weighed by cpu-clock"*"left out: page-faults"* ]]
}

@test "the first event is not the default if it has no samples, but is if they come late" {
    [[ $(pipe_form 'sample(faults)' | stackcollapse -q) == *" 1" ]]
    pipe_form 'for (let i = 0; i < 20000; i++) sample(faults); sample(clock)' > late.data
    [[ $(stackcollapse -q late.data) == *" 1" ]]
}

@test "--metric names an event without terms such as /period=3/, and the event keeps its unit" {
    printf 'app 1 1.0: 1 cpu-clock:\n\t%16s a (/app)\n\n' 10 > text
    printf 'app 1 1.1: 3 context-switches/period=3/:\n\t%16s b (/app)\n' 20 >> text
    [ "$(stackcollapse -q --metric context-switches text)" = 'app;b 3' ]
    flamegraph -q --metric context-switches text | grep -F 'b (3 context-switches'
}

@test "samples that perf's own filter dropped are not reported as lost" {
    [[ $(pipe_form 'sample(clock); record(13, 0, 5000)' | stackcollapse 2>&1) == *"lost 5000"* ]]
    pipe_form 'sample(clock); record(13, 1 << 15, 5000)' | stackcollapse 2>&1 | lacks lost
}

@test "joined recordings are an error, in either form" {
    for first in fp pipe; do
        for second in fp pipe; do
            cat "$FIXTURES/perf-data/$first.data" "$FIXTURES/perf-data/$second.data" > joined.data
            fails 1 "offset $(wc -c < "$FIXTURES/perf-data/$first.data"): " stackcollapse joined.data
        done
    done
    head -c 512 /dev/zero | cat "$FIXTURES/perf-data/fp.data" - > padded.data
    stackcollapse -q "$FIXTURES/perf-data/fp.data" > expected
    stackcollapse -q padded.data | cmp - expected
}
