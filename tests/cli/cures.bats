# Broken call chains have several causes. Each gets its own note, and the cure that the note gives ends it.
load common

# notes_of ARGUMENT...: prints the notes of stackcollapse, and writes its output to `stacks`.
notes_of() {
    stackcollapse "$@" 2>&1 > stacks
}

# sample FRAME...: 200 samples of perf text with these frames, leaf first.
sample() {
    repeat 200 "$(printf 'app 7 1.000000: 1000 cycles:\n'; printf '\t            1000 %s\n' "$@")
"
}

@test "a frame larger than the copy of the stack" {
    needs_perf
    compile large_frame -O0
    record --call-graph dwarf,65528 ./large_frame
    [[ $(notes_of perf.data) == *"larger than the copy of the stack, most of all at holds_buffer"*"--call-graph fp"* ]]
    record -g ./large_frame
    notes_of perf.data | lacks "call chains"
    grep -q 'main;holds_buffer;leaf' stacks
}

@test "a missing binary is not blamed on frame pointers" {
    needs_perf
    compile spin -fomit-frame-pointer
    record --call-graph dwarf ./spin
    mkdir elsewhere
    mv spin elsewhere
    notes_of perf.data > notes
    grep -q 'most of all in spin.*--symfs' notes
    lacks 'call-graph dwarf' notes
    notes_of --symfs elsewhere perf.data | lacks "of the weight"
}

@test "code without unwinding tables" {
    needs_perf
    compile spin -g0 -fomit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
    record --call-graph dwarf ./spin
    [[ $(notes_of perf.data) == *"no unwinding tables, most of all at leaf"*-fasynchronous-unwind-tables* ]]
    compile spin -g0 -fomit-frame-pointer -fasynchronous-unwind-tables
    record --call-graph dwarf ./spin
    notes_of perf.data | lacks "of the weight"
}

@test "a JVM that does not preserve the frame pointer" {
    needs_perf
    command -v javac > /dev/null || skip "there is no JDK"
    javac -d . "$ROOT/tests/programs/Recurse.java"
    java=("${WITH_MAP[@]}" java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit)
    record -g "${java[@]}" Recurse
    [[ $(notes_of perf.data) == *"stop in JIT code"*-XX:+PreserveFramePointer* ]]
    record -g "${java[@]}" -XX:+PreserveFramePointer Recurse
    notes_of perf.data | lacks PreserveFramePointer
    grep -q 'JavaMain.*Recurse.fib' stacks
}

@test "Python without perf support, and chains that stop at its trampolines" {
    loop='_PyEval_EvalFrameDefault (/usr/bin/python3)' main='main (/usr/bin/python3)' work='py::work:a.py (/tmp/perf-7.map)'
    sample "$loop" "$main" > plain.txt
    [[ $(notes_of plain.txt) == *"no names of Python functions"*"-X perf"* ]]
    sample "$loop" "$work" > cut.txt
    [[ $(notes_of cut.txt) == *"stop at Python's trampolines"* ]]
    sample "$loop" "$work" "$main" > whole.txt
    notes_of whole.txt | lacks .
}

@test "DWARF stacks go on through Python's trampolines" {
    needs_perf
    [ "$(uname -m)" = x86_64 ] || skip "the trampoline is x86-64 code"
    compile trampoline -fomit-frame-pointer
    stackcollapse -q --record "${WITH_MAP[@]}" ./trampoline | grep -F ';main;py::work:a.py;_PyEval_EvalFrameDefault '
}

@test "after --record or --attach, a note's cure names our options and not perf's" {
    needs_perf
    compile spin -fomit-frame-pointer
    stackcollapse --record --call-graph fp ./spin 2> notes > stacks
    grep -q 'record with `--call-graph dwarf`' notes
    node -e 'const work = (x) => { for (let i = 0; i < 1e7; i++) x = (x * 7 + 1) % 1009; return x }
        fs.writeFileSync("compiled", `${work(0)}`)
        for (let x = 0, end = Date.now() + 60000; Date.now() < end; ) x = work(x)' 3>&- &
    wait_until [ -e compiled ]
    stackcollapse --attach $! --duration 1 2> notes > stacks
    grep -q 'jcmd PID Compiler.perfmap' notes
}
