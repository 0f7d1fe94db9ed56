# What the JSON formats share, and the quirks of the programs that write them.
load common

DOCUMENTS='cpuprofile/node.cpuprofile cpuprofile/constructed-nested.cpuprofile chrome-trace/constructed-devtools.json
    chrome-trace/constructed-profile-after-chunks.json speedscope/constructed-evented.json'

# gives EXPECTED ARGUMENT...: stackcollapse succeeds and prints these lines.
gives() {
    run -0 --separate-stderr stackcollapse "${@:2}"
    [ "$output" = "$1" ] || { echo "stdout: $output; stderr: $stderr"; return 1; }
}

# one_function NAME URL: a .cpuprofile with one sample of 5 microseconds.
one_function() {
    printf '{"nodes":[{"id":1,"callFrame":{"functionName":"%s","url":"%s","lineNumber":0}}],"samples":[1],"timeDeltas":[5]}' "$1" "$2"
}

@test "the lines of a log around a JSON profile are passed over" {
    for name in $DOCUMENTS; do
        {
            printf '%s\n' '{"level":"info","nodes":3,"head":"abc","ph":7}' '[INFO] ready' '{"cut":' 'short' '[{"a":1}]'
            repeat 3000 '{"level":"info","message":"more than the first head holds"}'
            cat "$FIXTURES/$name"
            printf '%s\n' 'done' '{"level":"info"}'
        } > noisy
        gives "$(cat "$FIXTURES/${name%.*}.folded")" noisy
        [[ $stderr == *"skipped 3007 unreadable lines, starting with line 1"* ]]
        fails 1 "line 1: " stackcollapse --strict noisy
    done
}

@test "a JSON log is no profile" {
    repeat 3 '{"level":"info","profiles":["dev"],"functionName":"f","ph":"X"}' > log
    fails 1 "unknown format" stackcollapse log
}

@test "joined JSON profiles of one format add up" {
    for name in $DOCUMENTS chrome-trace/constructed-unclosed.json; do
        stackcollapse "$FIXTURES/$name" "$FIXTURES/$name" > expected
        cat "$FIXTURES/$name" "$FIXTURES/$name" > joined
        gives "$(cat expected)" --strict joined
        tr -d '\n' < joined > one-line
        gives "$(cat expected)" --strict one-line
    done
}

@test "joined JSON profiles of two formats are an error that names the line" {
    cat "$FIXTURES/cpuprofile/constructed-nested.cpuprofile" "$FIXTURES/speedscope/constructed-evented.json" > joined
    fails 1 "line 3: a profile in speedscope format begins here" stackcollapse joined
    cat "$FIXTURES/chrome-trace/constructed-unclosed.json" "$FIXTURES/cpuprofile/constructed-nested.cpuprofile" > joined
    fails 1 "line 8: another profile is inside this trace" stackcollapse joined
}

@test "a JSON profile far down a text profile is an error that names the line" {
    for name in $DOCUMENTS; do
        { repeat 100000 'main;parse;read 60'; cat "$FIXTURES/$name"; } > joined
        fails 1 "line 100001: " stackcollapse joined
    done
}

@test "a line of a log inside a JSON profile is an error" {
    sed '2i Listening' "$FIXTURES/chrome-trace/constructed-unclosed.json" > broken
    fails 1 "line 2: this is not valid JSON" stackcollapse broken
    { one_function f ''; printf '\n{\nListening\n'; one_function g '' | cut -c2-; } > broken
    fails 1 "line 4: this is part of a JSON profile" stackcollapse broken
}

@test "a comma may follow a trace's last event, and nothing else" {
    event='{"ph":"X","name":"a","ts":0,"dur":2}'
    echo "[$event,]" > array
    gives "a 2" --no-comm --strict array
    echo "{\"traceEvents\":[$event, ],\"more\":1}" > object
    gives "a 2" --no-comm --strict object
    echo "[$event,,]" > twice
    fails 1 "not valid JSON" stackcollapse twice
}

@test "half of a surrogate pair becomes a question mark, and the rest of the name is kept" {
    one_function 'a\ud83db\ud83d\\c\ud83d' '' > cut.cpuprofile
    gives 'a?b?\c? 5' cut.cpuprofile
}

@test "URLs in names lose their credentials, query and fragment" {
    one_function 'eval https://u:p@h/e.js?k=1' 'https://u:p@ss@h:81/a@2/b.js?k=a b:7#x' > url.cpuprofile
    gives 'eval https://h/e.js https://h:81/a@2/b.js:1 5' url.cpuprofile
    one_function 'a?.#b' '/src/c#/what?.js' > path.cpuprofile
    gives 'a?.#b /src/c#/what?.js:1 5' path.cpuprofile
    echo '[{"ph":"X","name":"f (http://u@h/a?k=1:10:4) ws://h#x webpack://@s/p","ts":0,"dur":2}]' > trace.json
    gives 'f (http://h/a:10:4) ws://h webpack://@s/p 2' --no-comm trace.json
    echo '{"shared":{"frames":[{"name":"GET http://h/?k=1","file":"http://u@h/a#x"}]},
        "profiles":[{"samples":[[0]],"weights":[3]}]}' > speedscope.json
    gives 'GET http://h/ (http://h/a) 3' speedscope.json
}

@test "a sample whose node is missing counts as unknown" {
    echo '{"nodes":[{"id":1,"callFrame":{"functionName":"f"}},{"id":2,"parent":8,"callFrame":{"functionName":"g"}}],
        "samples":[1,9,2],"timeDeltas":[1,2,4]}' > missing.cpuprofile
    gives $'[unknown] 2\n[unknown];g 4\nf 1' missing.cpuprofile
    [[ $stderr == *"missing"* ]]
}

@test "a node that calls itself is an error" {
    echo '{"nodes":[{"id":1,"callFrame":{},"children":[2]},{"id":2,"children":[1]}],"samples":[2]}' > cycle.cpuprofile
    fails 1 "its own caller" stackcollapse cycle.cpuprofile
}

@test "a nested profile may be as deep as any stack" {
    {
        echo '{"head":'
        repeat 90000 '{"functionName":"f","hitCount":1,"children":['
        repeat 90000 ']}'
        echo '}'
    } > deep.cpuprofile
    gives $'f 1\nf;f 89999' --max-depth 2 deep.cpuprofile
}

@test "clang's asynchronous Source events are frames" {
    echo '[{"ph":"b","cat":"Source","id":0,"name":"Source","ts":2},{"ph":"e","cat":"Source","id":0,"name":"Source","ts":3},
        {"ph":"b","cat":"Source","id":0,"name":"Source","ts":1},{"ph":"e","cat":"Source","id":0,"name":"Source","ts":5},
        {"ph":"X","name":"Frontend","ts":0,"dur":10}]' > clang.json
    gives $'Frontend 6\nFrontend;Source 3\nFrontend;Source;Source 1' --no-comm clang.json
    [ -z "$stderr" ]
}

@test "speedscope cannot close a frame that is not open" {
    echo '{"shared":{"frames":[{"name":"a"},{"name":"b"}]},
        "profiles":[{"events":[{"type":"O","frame":0,"at":0},{"type":"C","frame":1,"at":1}]}]}' > stray.json
    fails 1 "closes the frame 'b'" stackcollapse stray.json
}

@test "a JSON value past the limit is refused" {
    { printf '{"traceEvents":[{"name":"'; head -c 70000000 /dev/zero | tr '\0' a; } > long.json
    fails 1 "longer than the limit of 64 MiB" stackcollapse long.json
}
