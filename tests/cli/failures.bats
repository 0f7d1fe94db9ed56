# Bad input, outputs that cannot be written, and what -o does to the file that it names.
load common

# keeps_output TEXT ARGUMENT...: both commands fail with this text, and leave the file at -o and its folder as they were.
keeps_output() {
    mkdir -p out
    echo precious > out/kept
    fails 1 "$1" stackcollapse -o out/kept "${@:2}"
    fails 1 "$1" flamegraph -o out/kept "${@:2}"
    [ "$(cat out/kept)" = precious ]
    [ "$(ls -A out)" = kept ]
}

@test "an unknown format" {
    echo "Dear diary" > prose.txt
    keeps_output "prose.txt: unknown format" prose.txt
}

@test "the output of perf report" {
    printf '# Overhead  Command  Symbol\n    17.13%%  shop  [.] step\n' > report.txt
    keeps_output "run \`perf script\`" report.txt
}

@test "a compressed stream that is cut off or damaged" {
    seq -f 'main;f%g 1' 100000 > many.folded
    gzip -c many.folded > cut.gz
    truncate -s 100000 cut.gz
    zstd -qc many.folded | head -c -3 > cut.zst
    (gzip -c many.folded | head -c -8; printf 12345678) > damaged.gz
    keeps_output "cut.gz: the gzip stream is cut off" cut.gz
    keeps_output "cut.zst: the zstd stream is cut off" cut.zst
    keeps_output "damaged.gz: the gzip stream is damaged" damaged.gz
}

@test "an overflow" {
    printf 'a 10000000000000000000\nb 10000000000000000000\n' > big.folded
    keeps_output "big.folded: line 2: overflow" big.folded
}

@test "a missing file or a directory" {
    keeps_output "absent: No such file" small.folded absent
    keeps_output ".: Is a directory" .
}

@test "a full disk" {
    fails 1 "No space left" bash -c 'stackcollapse small.folded > /dev/full'
    fails 1 "No space left" flamegraph small.folded -o /dev/full
    seq -f 'main;f%g 1' 100000 > many.folded
    (ulimit -f 8; keeps_output "File too large" many.folded)
}

@test "a closed pipe ends the program quietly" {
    seq -f 'main;f%g 1' 100000 > many.folded
    run -0 bash -c 'stackcollapse many.folded | head -n 1'
    [ "$output" = "main;f1 1" ]
    run -0 bash -c 'trap "" PIPE; stackcollapse many.folded | head -n 1'
    [ "$output" = "main;f1 1" ]
}

@test "-o never replaces an input" {
    ln -s small.folded link
    fails 2 "is an input" stackcollapse small.folded -o link
    fails 2 "is an input" flamegraph -o small.folded < small.folded
    [ "$(wc -l < small.folded)" = 3 ]
}

@test "-o keeps a link and a file's mode" {
    touch target
    chmod 640 target
    ln -s target link
    stackcollapse small.folded -o link
    [ -L link ]
    [ "$(stat -c %a target) $(wc -l < target)" = "640 3" ]
}

@test "-o writes to /dev/stdout and to a FIFO" {
    echo first > log
    stackcollapse small.folded -o /dev/stdout >> log
    [ "$(wc -l < log)" = 4 ]
    mkfifo fifo
    stackcollapse small.folded -o fifo &
    [ "$(wc -l < fifo)" = 3 ]
    wait $!
}
