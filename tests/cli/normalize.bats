# --normalize, and how each output says that Before was scaled.
load common

SCALED='Before is scaled ×3 to match After, so changes are in share. Real totals: 100 → 300.'

tripled_run() {
    printf 'main;parse 40\nmain;draw 60\n' > before
    printf 'main;parse 120\nmain;draw 180\n' > after
}

@test "the picture and --top say that Before is scaled" {
    tripled_run
    flamegraph --diff --normalize --static before after > graph.svg
    grep -qF ">$SCALED</text>" graph.svg
    grep -qF 'parse (120 (scaled) → 120, +0.00% in share)' graph.svg
    run -0 stackcollapse -q --diff --normalize --top before after
    [ "${lines[0]}" = "$SCALED" ]
}

@test "scaled folded text comes with a note, and other folded text with none" {
    tripled_run
    difffolded -n before after > both 2> notes
    grep -qF "$SCALED" notes
    stackcollapse --diff --normalize before after 2> notes | cmp - both
    grep -qF "$SCALED" notes
    difffolded -n after after > both 2> notes
    [ ! -s notes ]
}

@test "the real totals survive filters, reading back and redrawing" {
    tripled_run
    flamegraph --diff --normalize --focus parse before after > graph.svg
    flamegraph graph.svg | cmp - graph.svg
    run -0 stackcollapse -q --top graph.svg
    [ "${lines[0]}" = "$SCALED" ]
}

@test "a second scaling counts from the real weights" {
    printf 'a 10 240\nb 90 60\n' | flamegraph --normalize --focus a > graph.svg
    run -0 stackcollapse -q --normalize --top graph.svg
    [[ ${lines[0]} == *'×24 '*'10 → 240.' ]]
}

@test "a scaled graph that is merged with more claims no factor" {
    tripled_run
    flamegraph --diff --normalize before after > graph.svg
    difffolded before after > both
    flamegraph --static graph.svg both > merged.svg
    grep -qF 'Before is scaled in some of the inputs' merged.svg
    run -1 grep -F 'Real totals' merged.svg
}

@test "each metric has its own factor" {
    local sample='app 1 1.0: %s %s:\n\t1 main (/app)\n\n'
    # shellcheck disable=SC2059
    printf "$sample" 100 cycles 10 instructions > before
    # shellcheck disable=SC2059
    printf "$sample" 300 cycles 5 instructions > after
    flamegraph --diff --normalize before after > graph.svg
    run -0 stackcollapse -q --top --metric cycles graph.svg
    [[ ${lines[0]} == *'×3 '* ]]
    run -0 stackcollapse -q --top --metric instructions graph.svg
    [[ ${lines[0]} == *'×0.5 '* ]]
}
