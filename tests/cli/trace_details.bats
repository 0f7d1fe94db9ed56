# The files, lines, modules, threads and times of Chrome traces, .cpuprofile, speedscope and xctrace.
load common

# folds ARGUMENTS LINE...: stackcollapse, with these arguments, prints these lines for the file `in`.
folds() {
    local arguments expected
    expected=$(printf '%s\n' "${@:2}")
    read -ra arguments <<< "$1"
    run -0 --separate-stderr stackcollapse "${arguments[@]}" in
    [ "$output" = "$expected" ] || { echo "stdout: $output; stderr: $stderr"; return 1; }
}

# many COUNT TEXT: the text, that many times, each followed by a comma.
many() {
    repeat "$1" "$2,"
}

@test "a V8 frame has its function, its file with nothing private, and its line from 1" {
    echo '{"nodes":[{"id":1,"callFrame":{"functionName":"(program)","url":"","lineNumber":-1},"children":[2]},
        {"id":2,"callFrame":{"functionName":"get x","url":"https://me:pw@example.org/a.js?t=1#f","lineNumber":4}}],
        "samples":[2],"timeDeltas":[5]}' > in
    folds --srcline '(program);get x:a.js:5 5'
    folds --context '(program);get x:a.js:5 5'
    folds '--group-by file' '[unknown];a.js 5'
}

@test "--time cuts a traced call exactly, even before the clock's zero" {
    echo '[{"ph":"X","name":"a","ts":-1000000,"dur":4000000},{"ph":"X","name":"b","ts":500000,"dur":1000000}]' > in
    folds '--no-comm --time 1..2' 'a 500000' 'a;b 500000'
}

@test "a trace's metrics and threads share one clock, whichever comes first" {
    nodes='"nodes":[{"id":1,"callFrame":{"functionName":"f"}}]'
    echo '[{"ph":"X","name":"task","tid":1,"ts":2000000,"dur":3000000},
        {"ph":"M","name":"thread_name","tid":2,"args":{"name":"early"}},
        {"ph":"I","name":"CpuProfile","tid":1,"args":{"data":{"cpuProfile":{'"$nodes"',"startTime":9000000,
            "samples":['"$(many 20000 1)"'1],"timeDeltas":['"$(many 20000 1)"'1]}}}},
        {"ph":"I","name":"CpuProfile","tid":2,"args":{"data":{"cpuProfile":{'"$nodes"',"startTime":999993,
            "samples":[1],"timeDeltas":[7]}}}}]' > in
    folds '--no-comm --time 0..1' 'f 7'
    folds '--no-comm --thread early' 'f 7'
    folds '--no-comm --time 0..1.5 --metric events' 'task 500000'
}

@test "samples that are listed beside a trace's events have their threads" {
    echo '{"traceEvents":[{"ph":"M","name":"thread_name","pid":1,"tid":8,"args":{"name":"io"}}],
        "stackFrames":{"1":{"name":"a"},"2":{"name":"b"}},
        "samples":[{"sf":1,"ts":10,"tid":7},{"sf":2,"ts":20,"tid":8},{"sf":1,"ts":25,"tid":7}]}' > in
    folds '--thread io' 'b 10'
    folds '--thread 7' 'a 15'
}

@test "speedscope's events have lines, close by name, and are cut exactly" {
    echo '{"shared":{"frames":[{"name":"a","file":"https://example.org/a.py?t=1","line":3},
            {"name":"a","file":"https://example.org/a.py","line":9}]},
        "profiles":[{"type":"evented","unit":"seconds",
            "events":[{"type":"O","frame":0,"at":5},{"type":"C","frame":1,"at":9}]}]}' > in
    folds '--srcline --time 1..2.5' 'a:a.py:3 1500000000'
}

@test "speedscope's profiles start when they say" {
    echo '{"shared":{"frames":[{"name":"late"},{"name":"early"}]},"profiles":[
        {"type":"sampled","unit":"seconds","startValue":9,
            "samples":['"$(many 20000 '[0]')"'[0]],"weights":['"$(many 20000 1)"'1]},
        {"type":"sampled","unit":"seconds","startValue":2,"samples":[[1]],"weights":[1]}]}' > in
    folds '--samples --time 0..8' 'early 1' 'late 1'
}

@test "xctrace gives modules, lines, threads and times" {
    {
        echo '<trace-query-result><node><row><sample-time id="1">9000000000</sample-time>
            <thread id="2" fmt="Main Thread  0x1a (shop, pid: 7)"/><backtrace id="3">
            <frame id="4" name="f"><binary id="5" name="shop"/><source line="9"><path id="6">/w/a.c</path></source></frame>
            <frame id="7" name="main"><binary ref="5"/><source line="20"><path ref="6"/></source></frame>
            <frame id="8" name="start"/></backtrace></row>'
        repeat 20000 '<row><sample-time ref="1"/><thread ref="2"/><backtrace ref="3"/></row>'
        echo '<row><sample-time id="9">1</sample-time><thread id="10" fmt="io (0x2b) (shop, pid: 7)"/>
            <backtrace id="11"><frame ref="4"/></backtrace></row></node></trace-query-result>'
    } > in
    folds --srcline 'f:a.c:9 1' 'start;main:a.c:20;f:a.c:9 20001'
    folds '--group-by module --thread ^io$' 'shop 1'
    folds '--thread ^0x1a$' 'start;main;f 20001'
    folds '--time 0..1' 'f 1'
}
