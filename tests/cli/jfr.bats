# What Java Flight Recorder's files give besides stacks, and what happens when one is not whole.
load common

total() {
    stackcollapse "$@" | total_weight
}

@test "chunks of different JDKs add up, and their two kinds of CPU sample stay apart" {
    cat "$FIXTURES/jfr/jdk17.jfr" "$FIXTURES/jfr/jdk25.jfr" > both
    [ "$(total both)" = 11 ]
    [ "$(total --metric cpu-time both)" = 80000000 ]
    [ "$(total --metric lock --samples both)" = 22 ]
}

@test "samples have threads and lines" {
    [ "$(total --thread clerk "$FIXTURES/jfr/jdk17.jfr")" = 4 ]
    run -0 stackcollapse --group-by line "$FIXTURES/jfr/jdk17.jfr"
    [[ $output == *Shop.price*Shop.java:12* ]]
}

@test "an unfinished last chunk is left out with a note, or is an error with --strict" {
    { cat "$FIXTURES/jfr/jdk17.jfr"; head -c 50000 "$FIXTURES/jfr/jdk17.jfr"; } > cut
    [ "$(total cut)" = 11 ]
    run -0 stackcollapse cut
    [[ $output == *'is unfinished'* ]]
    run -1 stackcollapse --strict cut
}

@test "a recording with no whole chunk is an error that names the cure" {
    head -c 50000 "$FIXTURES/jfr/jdk17.jfr" > cut
    run -1 stackcollapse cut
    [[ $output == *JFR.dump* ]]
}
