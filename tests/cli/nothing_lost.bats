# A run destroys nothing, hides no input, and writes only what reads back the same.
load common

@test "with no samples, -o fails and leaves the old file" {
    : > empty
    for program in stackcollapse flamegraph; do
        echo old > out
        fails 2 "the filters leave no samples, so out was not written" $program --focus typo small.folded -o out
        fails 2 "there are no samples" $program empty -o out
        [ "$(cat out)" = old ]
        fails 2 "there are no samples" $program empty -o new
        [ ! -e new ]
    done
    left=$(find . -name '.out.*' -o -name '.new.*')
    [ -z "$left" ]
}

@test "-o follows dangling links, and refuses a circle of them" {
    mkdir links graphs
    ln -s second links/first
    ln -s ../graphs/new links/second
    stackcollapse small.folded -o links/first
    [ -L links/first ]
    [ -L links/second ]
    stackcollapse small.folded > expected
    cmp expected graphs/new
    ln -s circle circle
    fails 1 "cannot write circle" stackcollapse small.folded -o circle
    [ -L circle ]
}

@test "-o keeps the owner, the group and the permissions" {
    echo old > out
    chown 1234:5678 out || skip "only root can give a file away"
    chmod 640 out
    flamegraph small.folded -o out
    [ "$(stat -c '%u:%g %a' out)" = "1234:5678 640" ]
}

@test "an empty side of a comparison is an error" {
    : > empty
    echo 'main 0' > weightless
    for side in empty weightless; do
        fails 1 "$side: there are no samples" flamegraph --diff small.folded $side
        fails 1 "$side: there are no samples" stackcollapse --diff $side small.folded
    done
    fails 1 "standard input: there are no samples" difffolded small.folded -
    echo 'main;new 5' > after
    [ "$(stackcollapse --diff --focus new small.folded after)" = "main;new 0 5" ]
}

@test "empty inputs in a merge get one note" {
    : > empty
    echo '# no stacks' > comment
    run -0 --separate-stderr stackcollapse small.folded empty
    [ "$stderr" = "stackcollapse: note: empty: there are no samples in this input" ]
    run -0 --separate-stderr stackcollapse comment small.folded empty
    [ "$stderr" = "stackcollapse: note: 2 of the 3 inputs have no samples, starting with comment" ]
}

@test "--colors chain colours a name by its place, and stores it as it is" {
    printf 'a;sleeper;--;waker 3\nwaker 2\n' > chain
    flamegraph --colors chain chain > out.svg
    stackcollapse out.svg > back
    cmp chain back
    beyond=$(xpath out.svg "string(//rect[starts-with(title, 'waker (3')]/../@fill)")
    alone=$(xpath out.svg "string(//rect[starts-with(title, 'waker (2')]/../@fill)")
    [[ $beyond == '#'* && $alone == '#'* && $beyond != "$alone" ]]
}

@test "a graph that is too large to read back is not written" {
    head -c 1000000 /dev/zero | tr '\0' x > name
    echo old > out.svg
    {
        echo 'main 1000000'
        for i in $(seq 270); do cat name; echo "$i 1"; done
    } | zstd -1 > long-names
    fails 1 "limit of 256 MiB" flamegraph --format folded long-names -o out.svg
    [ "$(cat out.svg)" = old ]
}

@test "a graph that is too deep to read back is not written" {
    echo "$(seq -s ';' 100000) 1" > deep
    flamegraph deep > out.svg
    stackcollapse out.svg > back
    cmp deep back
    fails 1 "100000 frames" flamegraph --prefix-file deep
}

@test "--cp keeps the names that another run adds meanwhile" {
    mkfifo slow
    flamegraph --cp slow -o slow.svg 3>&- &
    exec 9> slow # returns once that run has read palette.map and opened its input
    flamegraph --cp small.folded -o quick.svg
    echo 'late 1' >&9
    exec 9>&-
    wait $!
    [ "$(sed 's/->.*//' palette.map | xargs)" = "draw late main parse read" ]
}

@test "parallel --cp runs lose no names" {
    for i in $(seq 16); do seq 2000 | sed "s/.*/f${i}_& 1/" > "in$i"; done
    seq 16 | xargs -P 16 -I N flamegraph --cp inN -o N.svg
    [ "$(wc -l < palette.map)" = 32000 ]
}

@test "Perl syntax that POSIX would misread is refused, with the POSIX spelling" {
    for option in --focus --ignore --hide; do
        fails 2 'for \d, write [0-9]' stackcollapse $option 'f\d+' small.folded
    done
    refused() {
        fails 2 "$2" stackcollapse --ignore "$1" small.folded
    }
    refused '[\d.]' 'write 0-9'
    refused '[[:upper:]\w]' 'write [:alnum:]_'
    refused '[^]\s]' 'write [:space:]'
    refused '\Amain' 'write ^'
    refused 'main\z' 'write $'
    refused '\x41' 'the character itself'
    refused '[_\-z]' '- last'
    refused '[\[\]]' '] first'
    refused 'main.+?' 'without the ?'
}

@test "escapes that mean the same in POSIX still work" {
    printf '%s 1\n' 'a.b' 'c\d' 'e+' 'f g' > names
    keeps() {
        [ "$(stackcollapse --format folded --focus "$1" names)" = "$2 1" ]
    }
    keeps '\.' a.b
    keeps '^a[\.]' a.b
    keeps '\\d' 'c\d'
    keeps 'c[\\d]' 'c\d'
    keeps 'c[/\]' 'c\d'
    keeps 'e\+?$' e+
    keeps '\w\s\bg' 'f g'
}

# event_file NAME EVENT...: perf text with a sample of each event.
event_file() {
    for event in "${@:2}"; do
        printf 'app 1 1.000000: 1 %s:\n\t1 main (/app)\n\n' "$event"
    done > "$1"
}

@test "the notes on many inputs depend on neither threads nor order" {
    for i in $(seq 10 49); do event_file "in$i" cycles "event$i"; done
    stackcollapse --threads 1 in* > /dev/null 2> expected
    grep -q 'left out: event10, event11, .* and more' expected
    stackcollapse --threads 8 in* > /dev/null 2> notes
    cmp expected notes
    stackcollapse --threads 8 $(seq -f 'in%g' 49 -1 10) > /dev/null 2> notes
    cmp expected notes
}

@test "notes about single inputs do not crowd out notes about the merged profile" {
    event_file events cycles instructions
    for i in $(seq 60); do { echo banner; cat small.folded; } > "in$i"; done
    stackcollapse events in* > /dev/null 2> notes
    [ "$(grep -c unreadable notes)" = 50 ]
    grep -q 'there are more notes' notes
    grep -q 'left out: instructions' notes
}
