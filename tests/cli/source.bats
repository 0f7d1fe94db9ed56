# --source, which puts lines of source code into a graph.
load common

# Turns rows of "FUNCTION FILE LINE WEIGHT" into in.json, a profile for speedscope.
profile_of_rows() {
    awk '{ frames = frames comma sprintf("{\"name\":\"%s\",\"file\":\"%s\",\"line\":%d}", $1, $2, $3)
           samples = samples comma "[" NR - 1 "]"; weights = weights comma $4; comma = "," }
         END { print "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\"shared\":{\"frames\":[" frames "]},"
               print "\"profiles\":[{\"type\":\"sampled\",\"unit\":\"none\",\"samples\":[" samples "],\"weights\":[" weights "]}]}" }' > in.json
}

# profile FILE LINE [FILE LINE]: `hot` and `cold` run at these places.
profile() {
    { echo "hot $1 $2 900"; [ $# = 2 ] || echo "cold $3 $4 100"; } | profile_of_rows
}

# Draws in.json, with the notes in notes.txt and the inflated data in packed.bin.
draw() {
    flamegraph "$@" > out.svg 2> notes.txt
    xmllint --noout out.svg
    packed_data out.svg > packed.bin
}

two_functions() {
    mkdir private
    printf '%s\r\n' 'int far_away;' '' 'void hot() {' '  before();' '  burn("]]></script>");' '}' \
        'void cold() {' '  chill();' '}' > private/a.c
    profile "$PWD/private/a.c" 5 "$PWD/private/a.c" 8
}

@test "--source puts in only the lines near those with weight, and no folder" {
    two_functions
    draw --source in.json
    grep -aF 'burn("]]></script>");' packed.bin
    grep -a 'before()' packed.bin
    grep -a chill packed.bin
    lacks far_away packed.bin
    [ "$(grep -ao private packed.bin | wc -l)" = 2 ] # the two frames' names hold the path in any case
    lacks $';\r' packed.bin
    grep 'into the graph: .*/private/a.c$' notes.txt
    stackcollapse in.json > expected
    stackcollapse out.svg | cmp - expected
}

@test "there is no source by default, nor after drawing again" {
    two_functions
    draw in.json
    lacks burn packed.bin
    flamegraph --source in.json > first.svg
    draw first.svg
    lacks burn packed.bin
}

@test "filters and --minwidth remove source" {
    two_functions
    for filter in --ignore=cold --minwidth=20%; do
        draw --source "$filter" in.json
        grep -a burn packed.bin
        lacks 'cold\|chill' packed.bin
    done
}

@test "only regular text files with a source file's name are read" {
    echo secret > key
    ln -s key link.c
    printf 'secret\n\0' > binary.c
    mkfifo pipe.c
    mkdir folder.c
    echo secret > huge.c
    truncate -s 17M huge.c
    for file in key link.c binary.c pipe.c folder.c huge.c; do
        profile "$file" 1
        draw --source in.json
        lacks secret packed.bin
        grep "does not look like a source file: $file" notes.txt
    done
}

@test "notes name the files that are missing, newer or too short" {
    echo 'burn();' > a.c
    profile a.c 1 gone.c 1
    touch -d '1 hour ago' in.json
    draw --source in.json
    grep 'newer than the recording.*: a.c' notes.txt
    grep 'could not find or read: gone.c' notes.txt
    profile a.c 2
    draw --source in.json
    grep 'end before a line that ran: a.c' notes.txt
    lacks burn packed.bin
    draw --source small.folded
    grep 'has no effect' notes.txt
    fails 2 '--source needs the viewer' flamegraph --source --static in.json
}

@test "the amount of source text is limited, and the heaviest lines are kept" {
    awk 'BEGIN { for (i = 1; i <= 20000; i++) printf "  line%d%0500d\n", i, 0 }' > a.c
    awk 'BEGIN { for (i = 10; i < 20000; i += 10) print "hot a.c", i, i }' | profile_of_rows
    draw --source in.json
    grep -aq line199900 packed.bin
    [ "$(wc -c < packed.bin)" -lt 1300000 ]
}
