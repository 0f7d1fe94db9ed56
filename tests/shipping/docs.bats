# Runs the commands that the docs show. A profiler that may not be installed is replaced by its recorded output.
load ../cli/common

# stand_in NAME SCRIPT: makes a command of that name. In the script, $F is the folder of fixtures.
stand_in() {
    printf '#!/bin/bash\nF=%q\n%s\n' "$FIXTURES" "$2" > "bin/$1"
    chmod +x "bin/$1"
}

# Makes the files and the commands that the examples take for granted.
set_the_scene() {
    mkdir bin
    PATH=$PWD/bin:$PATH
    export HOME=$PWD
    compile spin
    mv spin program
    cp "$FIXTURES/perf/crlf.txt" profile.txt
    cp small.folded before.folded
    sed 's/60/90/' small.folded > after.folded
    flamegraph before.folded -o before.svg
    flamegraph after.folded | tee after.svg > out.svg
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
    stand_in heaptrack true
    stand_in heaptrack_print 'cp after.folded heap.folded'
}

# run_script: runs standard input as a script that stops at the first failure. The script must call one of our commands.
run_script() {
    cat > example.sh
    grep -E 'flamegraph|stackcollapse' example.sh > /dev/null
    env -u MAKEFLAGS bash -exo pipefail example.sh < /dev/null
}

# examples_of PAGE: prints the page's shell examples, fitted to this test.
examples_of() {
    # install.bats tests building and installing.
    local edits=(-e '/^(sudo )?make( (deps|install|bench|test).*)?$/d' -e 's|--record make .*|--record ./program|')
    # In place of process 4242, attach for a second to one that is started for the purpose.
    edits+=(-e 's|(.*)--attach 4242 --duration [0-9]+(.*)|./program 20000 3>\&- \&\n\1--attach $! --duration 1\2\nkill $!|')
    # An ordinary user may not record context switches, nor on some kernels any call chain that includes the kernel.
    [[ $EUID = 0 ]] || edits+=(-e '/context-switches|--metric wall/d' -e 's/^perf record -g/& --user-callchains/')
    code_blocks sh "$1" | sed -E "${edits[@]}"
}

@test "the tutorial finds the line at fault, and its fix makes the program faster" {
    needs_perf
    cp "$ROOT/docs/concordance.c" .
    line=$(grep -n 'while (\*end)' concordance.c | cut -d : -f 1)
    grep "^Line $line takes" "$ROOT/docs/tutorial.md"
    # The fix is applied where the page shows it. A shorter text of fewer words shows the same fault sooner.
    awk '/^```/ { if (kind == "diff") print "END"; kind = substr($0, 4) }
         /^```diff/ { print "patch --fuzz=0 concordance.c << \"END\"" }
         !/^```/ && (kind == "sh" || kind == "diff")' "$ROOT/docs/tutorial.md" |
        sed 's/1-20000 --head-count 1000000/1-2000 --head-count 250000/' | run_script
    # Which of the loop's two lines gets the samples depends on the compiler and the processor.
    stackcollapse --top=1 --group-by line before.svg | grep -E " add_place:concordance.c:($line|$((line + 1)))$"
    stackcollapse --diff --top=1 before.svg after.svg | grep -E ' -[0-9.]+% +add_place$'
}

@test "the examples for each language run" {
    needs_perf
    set_the_scene
    mkdir -p target/release
    cp program shop
    cp program target/release/shop
    cp "$FIXTURES/pprof/go-heap.pb.gz" mem.prof
    cp "$FIXTURES/jfr/jdk17.jfr" shop.jfr
    cp "$FIXTURES/cpuprofile/node.cpuprofile" shop.cpuprofile
    stand_in c++ true
    stand_in cargo true
    for runtime in java node python3; do
        stand_in "$runtime" 'exec ./program'
    done
    examples_of "$ROOT/docs/languages.md" | run_script
}

@test "the examples of publishing make a page, a PNG and a PDF" {
    set_the_scene
    code_blocks make "$ROOT/docs/drawing.md" > Makefile
    rm after.svg
    examples_of "$ROOT/docs/drawing.md" | run_script
    xmllint --noout after.svg readme.svg
    [ "$(head -c 4 graph.pdf) $(head -c 4 graph.png | tail -c 3)" = "%PDF PNG" ]
    [ "$(grep -c '^<svg' report.html)" = 1 ]
    stackcollapse after.folded > expected
    sed -n '/^<svg/,/^<\/svg>/p' report.html | stackcollapse | cmp - expected
}

@test "the examples of every other page run" {
    needs_perf
    set_the_scene
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        # These have tests of their own, above and in library.bats.
        case $page in */tutorial.md | */languages.md | */drawing.md | */library.md) continue ;; esac
        echo "$page"
        examples=$(examples_of "$page")
        [ -z "$examples" ] || run_script <<< "$examples"
    done
    xmllint --noout ./*.svg
}

@test "the man pages' examples run" {
    needs_perf
    set_the_scene
    record -g --user-callchains ./program
    flamegraph before.folded | tee last-week.svg > today.svg
    sed -n 's/^    //p' "$ROOT"/share/man/*.md | run_script
}

@test "every option that the docs name exists, and every format is listed" {
    (flamegraph --help; stackcollapse --help) > help
    options=$(grep -ohE '^\| `--[a-z-]+' "$ROOT"/docs/*.md | cut -c 4-)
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
    # A link within a page gets that page's name.
    links=$(grep -oE '<(a href|img src)="[A-Za-z0-9._#-]+"' ./*.html | sed -E 's/^([^:]*):[^"]*"#/"\1#/' | cut -d '"' -f 2 | sort -u)
    for link in $links; do
        [ -f "${link%#*}" ] || echo "$link"
        [[ $link != *#* ]] || grep -q "id=\"${link#*#}\"" "${link%#*}" || echo "$link"
    done | lacks .
    [ "$(grep -c '^<script>' examples.html)" = 3 ]
    grep -q '<table>' formats.html
}
