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

# fails STATUS TEXT COMMAND...: the command exits so, says so, and prints nothing else.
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

# repeat COUNT LINE: unlike `yes | head`, this ends with status 0.
repeat() {
    LINE=$2 awk -v count="$1" 'BEGIN { while (count-- > 0) print ENVIRON["LINE"] }'
}

# xpath FILE EXPRESSION, with the namespaces left out.
xpath() {
    sed 's/ xmlns="[^"]*"//' "$1" | xmllint --huge --xpath "$2" -
}

# The static picture's frame with a title that starts so, as an XPath.
frame() {
    echo "//rect[starts-with(title, '$1 (')]"
}

# on_terminal COMMAND: runs a command line with a terminal for its streams.
on_terminal() {
    script -qec "$1" /dev/null
}

# All of a user's recordings share one allowance of locked memory, so a test of that takes this lock alone.
needs_perf() {
    BATS_TEST_RETRIES=2 # on a busy machine, perf may lose records or take too few samples
    exec 9< "$BIN"
    flock --shared 9
    perf record -q -N --no-bpf-event -e cpu-clock -o probe.data true 2> /dev/null || skip "perf cannot record here"
}

# compile NAME FLAG...: builds tests/programs/NAME.c as ./NAME.
compile() {
    cc -O1 -g -fno-omit-frame-pointer "$ROOT/tests/programs/$1.c" "${@:2}" -o "$1"
}

# record ARGUMENT...: writes perf.data, leaving the user's build-id cache alone.
record() {
    perf record -q -N --no-bpf-event -e cpu-clock -F 2000 -o perf.data "$@"
}
