# Input past a limit is refused with a clear message, and neither exhausts memory nor hangs.
load common

is_sanitized() {
    grep -qa '__[at]san_init' "$(command -v stackcollapse)"
}

# capped MEGABYTES COMMAND...: runs the command on two threads, with limited memory, and ends it if it hangs.
# A sanitized program gets no limit on memory, because it reserves too much address space.
capped() {
    (is_sanitized || ulimit -v $(($1 * 1024)); timeout 300 "${@:2}" -n2)
}

# bytes COUNT CHARACTER: prints the character that many times.
bytes() {
    head -c "$1" /dev/zero | tr '\0' "$2"
}

@test "a line of 64 MiB reads, and a longer one is refused" {
    if is_sanitized; then skip "too slow under a sanitizer"; fi
    (echo 'a;b 1'; bytes $((64 * 1024 * 1024 - 2)) x; echo ' 1') > long.folded
    [ "$(capped 1500 stackcollapse long.folded | wc -c)" = $((64 * 1024 * 1024 + 7)) ]
    (echo 'a;b 1'; bytes $((64 * 1024 * 1024)) x; echo ' 1') > long.folded
    fails 1 "line 2 is longer than the limit of 64 MiB" capped 700 stackcollapse long.folded
}

@test "endless input with no newline, and compression bombs" {
    if is_sanitized; then skip "too slow under a sanitizer"; fi
    fails 1 "longer than the limit of 64 MiB" capped 700 stackcollapse /dev/zero
    bytes 100000000 x | zstd -q > piece.zst
    for format in folded vtune; do
        fails 1 "longer than the limit of 64 MiB" capped 700 stackcollapse --format $format <(while cat piece.zst; do :; done) # lint-bats: endless
    done
    fails 1 "past the limit of 1024 MiB" capped 3500 stackcollapse --format pprof <(while cat piece.zst; do :; done) # lint-bats: endless
    gzip -c small.folded | gzip | gzip | gzip | gzip > layers.gz
    fails 1 "more than 4 times over" capped 700 stackcollapse layers.gz
}

@test "a stack of 100,000 frames is drawn, and an endless one is refused" {
    (repeat 99999 'f;' | tr -d '\n'; echo 'f 1') > deep.folded
    capped 700 flamegraph deep.folded | stackcollapse | cmp - deep.folded
    (echo '@['; repeat 200000 '    f+1') > deep.txt
    fails 1 "deeper than the limit of 100000 frames" capped 700 stackcollapse deep.txt
}

@test "XML entities and deep nesting" {
    printf '<!DOCTYPE svg [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>\n<svg>&b;</svg>\n' > entities.svg
    fails 1 "declares an entity" capped 700 stackcollapse --format svg entities.svg
    (echo '<trace-query-result>'; repeat 100000 '<a>') > nested.xml
    fails 1 "nested deeper than the limit" capped 700 stackcollapse nested.xml
    (printf '{"traceEvents":[{"args":'; bytes 300000 '[') > nested.json
    fails 1 "nested past the limit" capped 700 stackcollapse nested.json
}

@test "symbols built to stall the demangler stay as they are" {
    if grep -qa __tsan_init "$(command -v stackcollapse)"; then skip "ThreadSanitizer holds back the timer's signal"; fi
    # Each template refers twice to the one before, so the name doubles fifty times.
    node -e '
        const ref = (index) => `S${(index - 1).toString(36).toUpperCase()}_`;
        let type = "1BI1AIiiE";
        for (let i = 0; i < 50; i++) type += `${ref(2)}I${ref(3 + i)}${ref(3 + i)}E`;
        for (const name of [`_Z1fI${type}EEv`, `_Z1fIDp${type}EEv`, `_ZN1gIDp${type}EE1fE`, "_RMIC1aFGzzzzzzzzzz_EuEu",
            "_RINvC1a1fFGzzzzzzzzz_EuE", `_RNvC1a1f${"IC1b".repeat(1500)}`])
            console.log(`app 1 1.0: 1 cycles:\n\t10 ${name} (/app)\n`);' > symbols.txt
    run -0 capped 700 stackcollapse -q symbols.txt
    [ "$(echo "$output" | grep -c '^app;_[ZR].* 1$')" = 6 ]
}

@test "memory running out" {
    if is_sanitized; then skip "sanitizers cannot run under a cap"; fi
    echo precious > kept
    fails 1 "out of memory" capped 100 stackcollapse -o kept <(seq -f 'main;function_%.0f 1' 100000000) # lint-bats: never read to its end
    [ "$(cat kept; ls -A | grep -c kept)" = $'precious\n1' ]
}

@test "memory does not grow with the input, even if every sample has new addresses" {
    if is_sanitized; then skip "sanitizers cannot run under a cap"; fi
    awk 'BEGIN { for (i = 0; i < 1000000; i++) printf "jit %d 1.0: 1 cycles:\n\t%16x f+0x1 (/j)\n\t%16x g+0x%x (/j)\n\n", i, i, i, i }' |
        command time -f %M -o peak stackcollapse -q -n2 > out
    [ "$(cat out)" = "jit;g;f 1000000" ]
    (($(cat peak) < 30000))
}

@test "Ctrl-C leaves the old output and nothing else" {
    mkdir out
    echo precious > out/kept
    mkfifo input
    env --default-signal=INT flamegraph input -o out/kept 3>&- &
    exec 5> input
    kill -INT $!
    wait $! || status=$?
    [ "$status $(cat out/kept) $(ls -A out)" = "130 precious kept" ]
}

@test "an input that shrinks while it is read" {
    seq -f 'main;f%g 1' 100000 > shrinking.folded
    cc -shared -fPIC "$ROOT/tests/programs/shrink.c" -o shrink.so
    fails 1 "shrank while it was being read" env ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./shrink.so \
        stackcollapse shrinking.folded
}

@test "a file that may not be read" {
    chmod 000 small.folded
    [ "$EUID" != 0 ] || unprivileged=(setpriv --bounding-set -dac_override,-dac_read_search)
    fails 1 "small.folded: Permission denied" "${unprivileged[@]}" stackcollapse small.folded
}

@test "names in messages cannot steer a terminal" {
    printf '\033]0;title\a is no profile\n' > $'\033[2J.txt'
    run -1 stackcollapse $'\033[2J.txt'
    [[ $output == *'\x1b[2J.txt'*'\x1b]0;title\x07'* && $output != *$'\033'* ]]
}
