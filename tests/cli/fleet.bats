# Merging many inputs, such as one from each host of a fleet.
load common

many_hosts() {
    mkdir hosts
    for host in $(seq 100); do
        printf 'main;shared %d\nmain;only_%d 1\n' "$host" $((host % 7)) | gzip > "hosts/$host.gz"
    done
}

@test "--prefix-file puts each input under its name" {
    echo 'f 1 2' > 'a;b'
    echo 'f 3 4' > c
    [ "$(stackcollapse --prefix-file 'a;b' c | xargs)" = "a:b;f 1 2 c;f 3 4" ]
    [ "$(stackcollapse --prefix-file --no-comm small.folded | head -n 1)" = "small.folded;[no stack] 10" ]
}

@test "many inputs merge on many threads with few descriptors, to the same bytes" {
    many_hosts
    zcat hosts/* | stackcollapse > expected
    grep -qx 'main;shared 5050' expected
    (ulimit -n 24; stackcollapse -n8 hosts/* 3>&- | cmp - expected)
    flamegraph -n1 --prefix-file hosts/* > expected
    flamegraph -n8 --prefix-file hosts/* | cmp - expected
}

@test "among many inputs, the first that names a metric chooses it for all, and the first error is the one reported" {
    many_hosts
    sed s/cpu-clock/cycles/ "$FIXTURES/perf/crlf.txt" > cycles.txt
    stackcollapse -q -n8 hosts/1*.gz "$FIXTURES"/pprof/go-{cpu,heap}.pb.gz cycles.txt hosts/2*.gz > merged
    grep -v '^main;' merged | cmp - "$FIXTURES/pprof/go-cpu.cpu.folded"
    echo prose | tee hosts/3.gz > hosts/9.gz
    fails 1 "hosts/3.gz: unknown format" stackcollapse -n8 hosts/*
}

@test "GNU parallel folds where the data lies, and stackcollapse merges" {
    echo : > hosts.txt
    parallel --will-cite --nonall --sshloginfile hosts.txt "stackcollapse -q $FIXTURES/perf/crlf.txt" | stackcollapse |
        cmp - "$FIXTURES/perf/crlf.folded"
    stackcollapse -q "$FIXTURES"/perf/{crlf,last-sample}.txt > expected
    parallel --will-cite --sshloginfile hosts.txt 'stackcollapse -q {}' ::: "$FIXTURES"/perf/{crlf,last-sample}.txt |
        stackcollapse | cmp - expected
}
