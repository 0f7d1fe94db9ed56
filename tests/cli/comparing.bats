# Differentials, graphs that are read back, filters, and flame charts without times.
load common

two_profiles() {
    printf 'main;gone 10\nmain;work;step 10\nmain;same 20\n' > before
    printf 'main;new 30\nmain;work;step 30\nmain;same 20\n' > after
}

@test "--diff, difffolded and folded text with two columns give the same result" {
    two_profiles
    run -0 difffolded before after
    [ "$output" = $'main;gone 10 0\nmain;new 0 30\nmain;same 20 20\nmain;work;step 10 30' ]
    stackcollapse --diff before after > both
    cmp - both <<< "$output"
    flamegraph --diff before after > expected
    difffolded before after | flamegraph | cmp - expected
    fails 2 "two profiles" difffolded before
}

@test "difffolded -n scales Before, and -s strips addresses" {
    two_profiles
    [ "$(difffolded -n before after | head -n 1)" = "main;gone 20 0" ]
    echo 'f 0x1a;g 1' > before
    echo 'f 0xFF;g 3' > after
    [ "$(difffolded -ns before after)" = "f 0x...;g 3 3" ]
}

@test "a differential shows vanished code, and a parent's whole change" {
    two_profiles
    flamegraph --diff before after > out.svg
    [ "$(xpath out.svg "string($(frame gone))")" = "gone (10 → 0, gone)" ]
    [ "$(xpath out.svg "string($(frame work))")" = "work (10 → 30, +200.00%)" ]
    fill() { xpath "$1" "string($(frame "$2")/../@fill)"; }
    [ "$(fill out.svg gone) $(fill out.svg same) $(fill out.svg new)" = "#4f8fea #e9e6e1 #f0584a" ]
    flamegraph --diff --negate before after > negated.svg
    [ "$(fill negated.svg gone)" = "#f0584a" ]
}

@test "unlike units cannot be compared, even through SVGs" {
    fails 1 "cannot compare unlike units" stackcollapse -q --diff "$FIXTURES"/pprof/go-{cpu,heap}.pb.gz
    flamegraph -q "$FIXTURES/perf/period-weights.txt" > cycles.svg
    fails 1 "one profile weighs cycles:u, and the other cpu-clock" flamegraph --diff cycles.svg "$FIXTURES/perf/crlf.txt"
}

@test "a differential is neither compared again, charted nor merged with a plain profile" {
    two_profiles
    difffolded before after > both
    fails 1 "compared again" stackcollapse --diff both after
    fails 1 "flame chart" stackcollapse --flamechart both
    fails 1 "some profiles are differentials" stackcollapse both after
}

@test "old graphs can be merged and compared" {
    two_profiles
    flamegraph before > before.svg
    flamegraph --encoding ISO-8859-1 --pretty-xml after | gzip > after.svgz
    difffolded before after > expected
    stackcollapse --diff before.svg after.svgz | cmp - expected
    stackcollapse before after > expected
    stackcollapse before.svg after.svgz | cmp - expected
}

@test "an SVG without data, or with damaged or newer data, is refused" {
    flamegraph --static small.folded > static.svg
    fails 1 "holds no stacks" stackcollapse static.svg
    flamegraph small.folded | sed 's/<piece>\(........\)./<piece>\1/' > damaged.svg
    fails 1 "damaged" stackcollapse damaged.svg
    flamegraph small.folded | sed 's/ version="2"/ version="3"/' > newer.svg
    fails 1 "a newer one" stackcollapse newer.svg
}

@test "what a filter removes is not in the SVG" {
    flamegraph --ignore '^parse$' small.folded > out.svg
    packed_data out.svg > data
    [ "$(grep -ca draw data) $(grep -ca 'parse\|read' data)" = "1 0" ]
}

@test "a filter that leaves nothing says so" {
    run -0 stackcollapse --focus nothing small.folded
    [ "$output" = "stackcollapse: note: the filters leave no samples" ]
    run -2 flamegraph --focus nothing small.folded
    [[ $output == *">the filters leave no samples<"* ]]
    fails 2 "regular expression" stackcollapse --hide '(' small.folded
}

@test "a flame chart keeps input order and merges only neighbours" {
    printf 'm;b 1\nm;b 1\nm 2\nm;a 2\nm;b 4\n' | flamegraph --flamechart > out.svg
    [ "$(xpath out.svg "$(frame b)/@x" | xargs) $(xpath out.svg "string($(frame a)/@x)")" = "x=10 x=718 482" ]
    [ "$(stackcollapse --flamechart out.svg | xargs)" = "m;b 2 m 2 m;a 2 m;b 4" ]
    flamegraph --flamechart --minwidth 30% out.svg | stackcollapse -q --flamechart | xargs | grep -x "m 6 m;b 4"
}
