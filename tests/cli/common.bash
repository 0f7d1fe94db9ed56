# Each test runs in an empty folder, with the programs under test first on PATH.
bats_require_minimum_version 1.5.0

setup() {
    # A failure anywhere in a pipeline, or in a function whose output is assigned, fails the test.
    set -o pipefail
    shopt -s inherit_errexit
    ROOT=$(realpath "$BATS_TEST_DIRNAME/../..")
    FIXTURES=$ROOT/tests/fixtures
    BIN=$(cd "$ROOT"; realpath -e "${FLASHOVER_BIN:-build}")
    [ -x "$BIN/stackcollapse" ]
    PATH=$BIN:$PATH
    cd "$BATS_TEST_TMPDIR" || return
    exec < /dev/null # perf script reads a pipe in place of perf.data, and make -j gives its jobs one
    printf 'main;parse;read 60\nmain;draw 30\nmain 10\n' > small.folded
}

# Ends what the test started in the background, and removes the perf maps that it noted.
teardown() {
    jobs -pr > "$BATS_TEST_TMPDIR/running"
    xargs -r kill -KILL < "$BATS_TEST_TMPDIR/running" 2> /dev/null || true # lint-bats: a job may have ended meanwhile
    [ ! -e perf-maps ] || xargs rm -f < perf-maps
}

# fails STATUS TEXT COMMAND...: the command exits with that status, has the text on standard error, and has no output.
fails() {
    run "-$1" --separate-stderr "${@:3}"
    [[ $stderr == *"$2"* && -z $output ]] || { echo "stdout: $output; stderr: $stderr"; return 1; }
}

# lacks PATTERN [FILE]: no line of the file, or of standard input, matches. A missing file is a failure.
lacks() {
    local status=0
    grep -a -- "$@" || status=$?
    [ "$status" = 1 ]
}

# repeat COUNT LINE: prints the line that many times. Unlike `yes | head`, this ends with status 0.
repeat() {
    LINE=$2 awk -v count="$1" 'BEGIN { while (count-- > 0) print ENVIRON["LINE"] }'
}

# total_weight [FILE]: adds up the weights of folded text.
total_weight() {
    awk '{ sum += $NF } END { printf "%.0f\n", sum }' "$@"
}

# code_blocks LANGUAGE FILE: prints a Markdown file's code blocks in that language.
code_blocks() {
    awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' "$2"
}

# xpath FILE EXPRESSION: evaluates the expression, in which elements need no namespace.
xpath() {
    sed 's/ xmlns="[^"]*"//' "$1" | xmllint --huge --xpath "$2" -
}

# packed_data SVG: prints the data that a small graph carries for its viewer, inflated.
packed_data() {
    xpath "$1" 'string(//piece)' | base64 -d | node -e 'process.stdout.write(zlib.inflateSync(fs.readFileSync(0)))'
}

# frame NAME: prints the XPath of the frames with that name in the static picture.
frame() {
    echo "//rect[starts-with(title, '$1 (')]"
}

# on_terminal COMMAND: runs a command line with a terminal for its streams.
on_terminal() {
    script -qec "$1" /dev/null
}

# wait_until COMMAND...: tries the command until it succeeds, and fails if that has not happened in a minute.
wait_until() {
    local start=$SECONDS
    until "$@"; do
        ((SECONDS < start + 60)) || { echo "gave up waiting for: $*" >&2; return 1; }
        sleep 0.02
    done
}

# Skips the test if perf cannot record, which is tried once for each file of tests.
needs_perf() {
    BATS_TEST_RETRIES=2 # on a busy machine, perf may lose records or take too few samples
    # without_privilege waits for this lock. It is on the checkout, since the tests of several builds run side by side.
    exec 9< "$ROOT"
    flock --shared 9
    [ ! -e "$BATS_FILE_TMPDIR/perf-works" ] || return 0
    record true 2> /dev/null || skip "perf cannot record here"
    mv perf.data "$BATS_FILE_TMPDIR/perf-works"
}

# without_privilege COMMAND...: runs a recording as an ordinary user would. To the kernel, root with no capabilities is one.
# All of a user's recordings share one allowance of locked memory, so this first waits for other tests' recordings to end.
without_privilege() {
    flock --exclusive 9
    if [ "$EUID" = 0 ]; then setpriv --bounding-set -all --inh-caps -all "$@"; else "$@"; fi
}

# Put this before a command that leaves a perf map in /tmp, so that teardown can remove the map.
WITH_MAP=(sh -c 'echo "/tmp/perf-$$.map" >> perf-maps; exec "$@"' sh)

# compile NAME FLAG...: builds tests/programs/NAME.c as ./NAME.
compile() {
    cc -O1 -g -fno-omit-frame-pointer "$ROOT/tests/programs/$1.c" "${@:2}" -o "$1"
}

# record ARGUMENT...: writes perf.data, leaving the user's build-id cache alone. Where the kernel hides its
# addresses, the kernel is not sampled: its nameless frames would add a note, and spoil comparisons with perf script.
record() {
    local scope=()
    grep -qs '^0*[1-9a-f]' /proc/kallsyms || scope=(--all-user)
    perf record -q -N --no-bpf-event -e cpu-clock -F 2000 -o perf.data "${scope[@]}" "$@"
}

# record_to_pipe ARGUMENT...: like record, but prints the form that perf writes to a pipe, which has no build ids.
record_to_pipe() {
    record -o - "$@"
}
