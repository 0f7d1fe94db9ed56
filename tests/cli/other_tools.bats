# Graphs that other tools drew, V8's heap profiles, and the files that are refused by name.
load common

@test "another tool's picture says what it lacks, in a note and in the new graph" {
    flamegraph "$FIXTURES/svg/constructed-picture-inverted.svg" > new.svg 2> notes
    grep -q "count as their caller's own. Its weights are in ms." notes
    grep -q 'too thin count as their caller' new.svg
    stackcollapse -q new.svg | cmp - "$FIXTURES/svg/constructed-picture.folded"
}

@test "another tool's picture compares with a profile of any metric" {
    flamegraph -q --diff "$FIXTURES/svg/constructed-picture-inverted.svg" \
        "$FIXTURES/cpuprofile/constructed-heap.heapprofile" > change.svg
    stackcollapse -q change.svg > both
    grep -qx 'main;parse 900 0' both
    grep -qx '(V8 API) 0 512' both
}

@test "a picture whose frames cannot all be weighed or placed is refused" {
    local picture=$FIXTURES/svg/constructed-picture.svg
    sed 's/draw (500.*%)/my own words/' "$picture" > retitled.svg
    fails 1 'tooltips are not of the form' stackcollapse retitled.svg
    sed '/<title>draw/d' "$picture" > floating.svg
    fails 1 'do not stand on one root' stackcollapse floating.svg
    sed '/100%/d' "$picture" > rootless.svg
    fails 1 'do not stand on one root' stackcollapse rootless.svg
    flamegraph --static small.folded > static.svg
    fails 1 'holds no stacks' stackcollapse static.svg
}

@test "a heap profile has lines, and is not added to a CPU profile" {
    local heap=$FIXTURES/cpuprofile/constructed-heap.heapprofile
    stackcollapse --group-by=line "$heap" > lines
    grep -q 'app.js:7 4096$' lines
    cat "$heap" "$FIXTURES/cpuprofile/node.cpuprofile" > joined
    stackcollapse -q --metric inuse_space joined | cmp - "$FIXTURES/cpuprofile/constructed-heap.folded"
    stackcollapse -q --metric time joined | cmp - "$FIXTURES/cpuprofile/node.folded"
}

@test "files that are known but not read are refused by name" {
    printf 'v 10400 3\nX /bin/ls\nI 1000 5e26b9\n+ 0\n' | gzip > in
    fails 1 'heaptrack_print -f FILE' stackcollapse in
    printf 'desc: (none)\ncmd: ./app 1\ntime_unit: i\n#-----------\nsnapshot=0\n' > in
    fails 1 "Valgrind's massif" stackcollapse in
    fails 1 'valgrind --xtree-memory=full PROGRAM' stackcollapse in
    printf '{"dhatFileVersion":2\n,"mode":"heap"\n}\n' > in
    fails 1 'output of DHAT' stackcollapse in
    printf '{"meta":{"version":27,"preprocessedProfileVersion":47},"threads":[]}' > in
    fails 1 'Firefox Profiler' stackcollapse in
    { echo '{"libs":['; repeat 3000 '{"name":"libxul.so"},'; echo '{}],"meta":{"stackwalk":1}}'; } > in
    fails 1 'Firefox Profiler' stackcollapse in
    printf 'BeginHeader\r\n  Stack,  TimeStamp,   ThreadID, No.\r\nEndHeader\r\n' > in
    fails 1 EtwToPprof stackcollapse in
    mkdir run.trace
    fails 1 'xctrace export' stackcollapse run.trace
    fails 1 'xctrace export' flamegraph run.trace/
}

@test "Instruments' call tree is read from CSV too" {
    printf 'Running Time,Self,,Symbol Name\n20.0ms  100.0%%,5, ,main\n15.0ms   75.0%%,15, , run(int, char**)\n' > in.csv
    [ "$(stackcollapse in.csv)" = $'main 5000000\nmain;run 15000000' ]
}
