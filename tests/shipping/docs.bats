# Runs the commands that the docs show. Profilers that cannot run here are stood in for by their recorded output.
load ../cli/common

# stand_in NAME SCRIPT
stand_in() {
    printf '#!/bin/bash\nF=%q\n%s\n' "$FIXTURES" "$2" > "bin/$1"
    chmod +x "bin/$1"
}

set_the_scene() {
    mkdir bin
    PATH=$PWD/bin:$PATH
    compile spin
    mv spin program
    cp "$FIXTURES/perf/crlf.txt" profile.txt
    cp small.folded before.folded
    sed 's/60/90/' small.folded > after.folded
    cp "$FIXTURES/svg/constructed-picture.svg" old.svg
    echo : > hosts.txt
    touch cpu.prof
    stand_in dtrace 'cp $F/dtrace/kernel-and-user.txt out.stacks'
    stand_in operf true
    stand_in go true
    stand_in sudo '"$@"'
    stand_in opreport 'cat $F/oprofile/tree-callgraph.txt'
    stand_in curl 'case $* in *heap*) cat $F/pprof/go-heap.pb.gz ;; *) cat $F/pprof/go-cpu.pb.gz ;; esac'
    stand_in pprof 'cat $F/gperftools-collapsed/gperf-heap.collapsed.txt'
    stand_in vtune 'cp $F/vtune/constructed-top-down-comma.csv run.csv'
    export HOME=$PWD
}

# blocks LANGUAGE FILE
blocks() {
    awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' "$2"
}

@test "every shell example in the manual runs" {
    needs_perf
    set_the_scene
    left_out='--attach 4242|--record make'
    [[ $EUID = 0 ]] || left_out+='|wall|context-switches'
    blocks make "$ROOT/docs/publishing.md" > Makefile
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        echo "$page"
        [[ $page != */languages.md ]] || continue # it takes the tools of each language
        # Installing is install.bats's to test.
        blocks sh "$page" | grep -vE "^(git clone|cd flashover|sudo make|make (deps|bench|test))|$left_out" > example.sh || continue
        env -u MAKEFLAGS bash -exo pipefail example.sh < /dev/null
    done
    xmllint --noout ./*.svg
    [ "$(head -c 4 graph.pdf) $(head -c 4 graph.png | tail -c 3)" = "%PDF PNG" ]
    [ "$(grep -c '^<svg' report.html)" = 1 ]
    stackcollapse after.folded > expected
    sed -n '/^<svg/,/^<\/svg>/p' report.html | stackcollapse | cmp - expected
}

@test "the man pages' examples run" {
    needs_perf
    set_the_scene
    record -g ./program
    flamegraph before.folded | tee last-week.svg > today.svg
    sed -n 's/^    //p' "$ROOT"/share/man/*.md > example.sh
    grep -q flamegraph example.sh
    bash -exo pipefail example.sh < /dev/null
}

@test "every option that the docs name exists, and every format is listed" {
    (flamegraph --help; stackcollapse --help) > help
    options=$(grep -ohE '^\| `--[a-z-]+' "$ROOT"/docs/{drawing,comparing,perf,formats}.md | cut -c 4-)
    for option in $options; do
        grep -q -- "$option\b" help || { echo "$option"; false; }
    done
    formats=$(stackcollapse --list-formats | cut -d ' ' -f 1)
    for format in $formats; do
        grep -q "^| \`$format\`" "$ROOT/docs/formats.md" || { echo "$format"; false; }
    done
}

@test "the HTML manual's links all lead somewhere, and its examples are live" {
    cd "$BIN/manual"
    links=$(grep -ohE '<(a href|img src)="[A-Za-z0-9.-]+[#"][a-z-]*' ./*.html | cut -d '"' -f 2 | sort -u)
    for link in $links; do
        [ -f "${link%#*}" ] || { echo "$link"; false; }
        [[ $link != *#* ]] || grep "id=\"${link#*#}\"" "${link%#*}" || { echo "$link"; false; }
    done
    [ "$(grep -c '^<script>' examples.html)" = 3 ]
    grep -q '<table>' formats.html
}
