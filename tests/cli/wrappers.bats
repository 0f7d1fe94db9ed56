# Archives, compression and byte order marks around a profile.
load common

# reads_as PLAIN WRAPPED: the two files give the same stacks.
reads_as() {
    stackcollapse --strict "$2" > got
    stackcollapse --strict "$1" > expected
    cmp got expected
}

@test "a tar archive is refused by name, also when it is compressed" {
    for form in gnu ustar pax; do
        tar --format=$form -cf archive small.folded
        fails 1 'archive: this is a tar archive; unpack it with `tar -xf' stackcollapse archive
    done
    gzip -k archive
    fails 1 "tar -xf" flamegraph archive.gz
    xz -k archive
    fails 1 "tar -xf" stackcollapse --format folded archive.xz
}

@test "zip, bzip2 and lz4 are refused with the command that unpacks them" {
    printf 'PK\3\4\n\0\0\0main;a 1\n' > packed
    fails 1 '`unzip FILE`' stackcollapse packed
    printf 'BZh91AY&SY\1\2\3\4' > packed
    fails 1 '`bzip2 -dc FILE`' stackcollapse packed
    printf '\4"M\30d@\247\t\0\0\200main;a 1\n' > packed
    fails 1 '`lz4 -dc FILE`' stackcollapse packed
    echo 'BZh9;PK 1' > text
    [ "$(stackcollapse text)" = "BZh9;PK 1" ]
}

@test "xz streams are read, alone or joined, and one that is cut off or damaged is an error" {
    seq 100000 | sed 's/.*/main;f& &/' > large
    xz -1k large small.folded
    reads_as large large.xz
    cat large small.folded > both
    cat large.xz small.folded.xz > both.xz
    reads_as both both.xz
    head -c -1 large.xz > cut.xz
    fails 1 "the xz stream is cut off" stackcollapse cut.xz
    cat large.xz large > damaged.xz
    fails 1 "the xz stream is damaged" stackcollapse damaged.xz
}

@test "zeros may follow a gzip stream, and hide nothing after them" {
    { gzip < small.folded; head -c 200000 /dev/zero; } > padded.gz
    reads_as small.folded padded.gz
    cat small.folded small.folded > twice
    cat padded.gz padded.gz > twice.gz
    reads_as twice twice.gz
    cat padded.gz small.folded > mixed.gz
    fails 1 "the gzip stream is damaged" stackcollapse mixed.gz
}

@test "joined files may each have a byte order mark" {
    for file in small.folded "$FIXTURES/perf/crlf.txt"; do
        cat "$file" "$file" > twice
        { printf '\357\273\277'; cat "$file"; } > marked
        cat "$file" marked > joined
        reads_as twice joined
        for charset in UTF-8 UTF-16LE UTF-16BE; do
            iconv -f UTF-8 -t $charset marked > saved
            cat saved saved > joined
            reads_as twice joined
        done
    done
}
