# Readers keep tables from one part of a file to the next, which must never change what a part means.
load common

@test "each JFR chunk counts in full, whether or not its metadata is that of the one before" {
    old=$FIXTURES/jfr/jdk17.jfr new=$FIXTURES/jfr/jdk25.jfr
    cat "$old" "$old" "$new" "$new" "$old" > joined
    run -0 --separate-stderr stackcollapse --metric lock "$old" "$old" "$new" "$new" "$old"
    apart=$output
    [[ $apart == *Shop* ]]
    run -0 --separate-stderr stackcollapse --metric lock joined
    [ "$output" = "$apart" ]
}

@test "callgrind's numbers for names may be small or large" {
    for number in 0 65534 65535 65536 99999999999; do
        printf '%s\n' 'events: Ir' "fn=($number) work" '1 1' 'fn=(7) other' '1 2' "fn=($number)" '1 4' > costs
        run -0 --separate-stderr stackcollapse costs
        [ "$output" = $'other 2\nwork 5' ]
    done
}
