# What Java Flight Recorder's files give besides stacks, and what happens when one is not whole.
load common

JFR=$BATS_TEST_DIRNAME/../fixtures/jfr

total() {
    stackcollapse "$@" | awk '{ sum += $NF } END { print sum }'
}

@test "chunks of different JDKs add up, and their two kinds of CPU sample stay apart" {
    cat "$JFR/jdk17.jfr" "$JFR/jdk25.jfr" > "$BATS_TEST_TMPDIR/both"
    [ "$(total "$BATS_TEST_TMPDIR/both")" = 11 ]
    [ "$(total --metric cpu-time "$BATS_TEST_TMPDIR/both")" = 80000000 ]
    [ "$(total --metric lock --samples "$BATS_TEST_TMPDIR/both")" = 22 ]
}

@test "samples have threads and lines" {
    [ "$(total --thread clerk "$JFR/jdk17.jfr")" = 4 ]
    run -0 stackcollapse --group-by line "$JFR/jdk17.jfr"
    [[ $output == *Shop.price*Shop.java:12* ]]
}

@test "an unfinished last chunk is left out with a note, or is an error with --strict" {
    { cat "$JFR/jdk17.jfr"; head -c 50000 "$JFR/jdk17.jfr"; } > "$BATS_TEST_TMPDIR/cut"
    [ "$(total "$BATS_TEST_TMPDIR/cut")" = 11 ]
    run -0 stackcollapse "$BATS_TEST_TMPDIR/cut"
    [[ $output == *'is unfinished'* ]]
    run -1 stackcollapse --strict "$BATS_TEST_TMPDIR/cut"
}

@test "a recording with no whole chunk is an error that names the cure" {
    head -c 50000 "$JFR/jdk17.jfr" > "$BATS_TEST_TMPDIR/cut"
    run -1 stackcollapse "$BATS_TEST_TMPDIR/cut"
    [[ $output == *JFR.dump* ]]
}
