# stackcollapse --fail-above. tests/unit/test_gate.c measures how often it is wrong.
load common

gate() {
    stackcollapse -q --diff --fail-above 5% "$@"
}

# recording PARSE DRAW: perf's text, with these numbers of samples of a millisecond in each function.
recording() {
    awk -v parse="$1" -v draw="$2" 'BEGIN {
        for (i = 0; i < parse + draw; i++)
            printf "app 7 %.6f: 1000000 cpu-clock:\n\t1 %s (/app)\n\t2 main (/app)\n\n", 1 + i / 1000,
                i < parse ? "parse" : "draw"
    }'
}

@test "growth above the limit exits 3, and names the function and the caller through which it grew" {
    printf 'main;a;copy 20\nmain;b;copy 20\nmain;rest 60\n' > before
    printf 'main;a;copy 19\nmain;b;copy 31\nmain;rest 50\n' > after
    run -3 gate before after
    [[ $output == "Failed: 1 function grew by more than 5% "*"  copy"*"+11"*"called by b"* ]]
    [[ $output != *"called by a"* && $output != *rest* ]]
}

@test "growth of exactly the limit passes" {
    echo 'main 100' > before
    echo 'main 129' > after
    run -0 gate --fail-above 29% before after
    [[ $output == Passed:*"taken as exact"* ]]
    run -3 gate --fail-above 28.9% before after
    run -0 gate --fail-above 0 after before
}

@test "a slowdown of everything fails, unless shares are judged" {
    seq -f 'main;f%g 100' 50 > before
    seq -f 'main;f%g 200' 50 > after
    run -3 gate before after
    [[ $output == "Failed: the total grew"*"No function fails by itself"* ]]
    run -0 gate --normalize before after
    [[ $output == Passed:*"shares are judged"* ]]
}

@test "a failing gate writes its report" {
    sed 's/60/90/' small.folded > after
    run -3 gate small.folded after -o report.json
    node -e 'const r = require("./report.json"); assert(r.failed && r.report === "gate" && r.rows[0].name === "read")'
}

@test "folded weights are exact unless --samples says that they are counts" {
    sed 's/60/70/' small.folded > after
    run -3 gate small.folded after
    flamegraph small.folded -o small.svg
    run -3 gate small.svg after
    run -0 gate --samples small.svg after
    run -0 gate --samples small.folded after
    [[ $output == "Too few samples to judge"*"no more than sampling noise"* ]]
    sed 's/$/000/' small.folded > long-before
    sed 's/$/000/' after > long-after
    run -3 gate --samples long-before long-after
}

@test "counts of samples survive a graph, a filter and --normalize" {
    recording 50 50 > few-before
    recording 62 50 > few-after
    recording 2000 2000 > many-before
    recording 3000 2000 > many-after
    for size in few many; do
        flamegraph $size-before -o $size.svg
        flamegraph --no-timeline $size-before -o $size-timeless.svg
    done
    for options in '' '--focus parse' --normalize '--normalize --focus parse'; do
        for baseline in -before .svg -timeless.svg; do
            # shellcheck disable=SC2086
            run -0 gate $options few$baseline few-after
            [[ $output == "Too few samples to judge"* && $output != *"no count"* ]]
            # shellcheck disable=SC2086
            run -3 gate $options many$baseline many-after
        done
    done
}

@test "a side without counts is taken to be sampled like the other" {
    recording 50 50 | flamegraph --no-timeline --focus parse > before
    recording 62 50 > after
    run -0 gate --focus parse before after
    [[ $output == "Too few samples"*"Before has no count of samples"* ]]
}

@test "a gate that could judge nothing is a usage error" {
    fails 2 'add --diff' stackcollapse --fail-above 5% small.folded
    fails 2 'nothing to judge' gate --focus mistyped small.folded small.folded
    fails 2 'a report of its own' gate --tree small.folded small.folded
    fails 2 'not as folded' gate --to folded small.folded small.folded
    fails 2 'a percentage' gate --fail-above much small.folded small.folded
}

@test "the manual's CI job keeps a baseline, gates and writes a summary" {
    code_blocks bash "$ROOT/docs/guides.md" > gate.sh
    export GITHUB_STEP_SUMMARY=summary.md
    recording 2000 2000 > usual
    recording 4000 4000 > slow
    GITHUB_REF_NAME=main bash gate.sh usual
    grep -q 'no baseline' summary.md
    cp baseline/main.svg kept.svg
    GITHUB_REF_NAME=topic bash gate.sh usual
    grep -q '^Passed\|^Too few' summary.md
    GITHUB_REF_NAME=topic run -3 bash gate.sh slow
    grep -q '^Failed: the total and 2 functions' summary.md
    grep -qF '| +100.0% | `parse` |' summary.md
    xmllint --noout change.svg
    cmp baseline/main.svg kept.svg
    GITHUB_REF_NAME=main run -3 bash gate.sh slow
    GITHUB_REF_NAME=topic run -0 bash gate.sh slow
}
