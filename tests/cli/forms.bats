# The forms that flamegraph writes: text, HTML, and how one is chosen.
load common

plain() {
    NO_COLOR=1 flamegraph --to text --width 50 "$@"
}

@test "text has the graph's layout, either way up" {
    plain small.folded > graph
    diff - graph <<'END'
Flame Graph
               [read                   60.0%]
[draw    30.0%][parse                  60.0%]
[main                                      100.0%]
[all                                       100.0%]
all (100, 100.00%)
END
    sed -n 2,5p graph > rows
    plain --inverted small.folded | sed -n 2,5p | tac | diff - rows
}

@test "a terminal gets text at its width; elsewhere the width is COLUMNS or 80" {
    run -0 on_terminal "stty cols 61; COLUMNS=99 NO_COLOR=1 flamegraph small.folded"
    [ "$(grep '^\[all' <<< "$output" | tr -d '\r' | wc -L)" = 61 ]
    [ "$(COLUMNS=99 TERM=dumb flamegraph --to text small.folded | wc -L)" = 99 ]
    [ "$(COLUMNS=wide TERM=dumb flamegraph --to text small.folded | wc -L)" = 80 ]
}

@test "text has the SVG's colours, but not in a file" {
    export TERM=xterm NO_COLOR=
    flamegraph small.folded > graph.svg
    fill=$(xpath graph.svg "string($(frame parse)/../@fill)")
    COLORTERM=truecolor flamegraph --to text small.folded > graph
    grep -F "48;2;$((16#${fill:1:2}));$((16#${fill:3:2}));$((16#${fill:5:2}))m▏parse" graph
    COLORTERM='' flamegraph --to text small.folded | grep '48;5;[0-9]*m▏parse'
    flamegraph small.folded -o graph.txt
    grep -F '[parse' graph.txt
    lacks $'\e' graph.txt
}

@test "without colours, changes and waits have marks" {
    printf 'a;[blocked] 1\nb 1\n' | plain | grep -E '^\[~a +50.0%\]\[b '
    printf 'a 10 30\nb 30 10\n' | plain | grep -E '^\[\+a +\+200.0%\]\[-b +-66.7%\]$'
}

@test "odd names neither control the terminal nor break the columns" {
    printf '%s 1\n' $'a\e[2Jb' '日本語の関数の名前はとても長い' '⚡⚡⚡⚡⚡⚡⚡⚡' $'x\xe2\x80\xaey\xff' $'e\xcc\x81' > odd.folded
    plain --title $'\e]0;title\a' odd.folded > graph
    lacks $'\e\\|\a\\|\xe2\x80\xae' graph
    [ "$(grep -F '日本' graph | LC_ALL=C.UTF-8 wc -L)" = 50 ]
}

@test "a tall graph keeps its forks and its leaves" {
    chain=$(seq -s ';' -f 'f%g' 100)
    printf '%s\n' "$chain;left 1" "$chain;right 1" | plain > graph
    [ "$(wc -l < graph)" = 42 ]
    grep '^\[left.*\[right' graph
    grep '^\[f100 ' graph
    grep -F '63 rows not shown' graph
}

@test "a page reads back, and names in it stay text" {
    echo 'main;</svg></title><script>x</script> 5' >> small.folded
    flamegraph --title '</title><b>' small.folded -o graph.HTML
    [ "$(head -n 1 graph.HTML)" = '<!DOCTYPE html>' ]
    lacks '<script>x\|</title><b>' graph.HTML
    stackcollapse small.folded > expected
    stackcollapse graph.HTML | diff - expected
}

@test "PNG and PDF are refused before anything is recorded" {
    fails 2 "rsvg-convert -f png" flamegraph -o graph.png --record touch ran
    fails 2 "rsvg-convert -f pdf" flamegraph -o graph.pdf small.folded
    [ ! -e ran ]
    [ ! -e graph.png ]
    [ ! -e graph.pdf ]
}

@test "on a terminal, a recording still goes to a file" {
    needs_perf
    run -0 on_terminal "flamegraph --record awk 'BEGIN { while (i < 5e6) i++ }'"
    [[ $(head -n 1 flamegraph.svg) == '<svg '* ]]
}
