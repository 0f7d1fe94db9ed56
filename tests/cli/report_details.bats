# Metrics, modules, lines and labels from pprof's forms and from profilers' reports.
load common

# total ARGUMENT...: the sum of the folded weights.
total() {
    stackcollapse -q "$@" | total_weight
}

# has_metric FIXTURE ROW: reading all metrics at once gives this row of totals.
has_metric() {
    stackcollapse -q --info "$FIXTURES/$1" | tr -s ' ' | grep -F -- "$2"
}

# has_frames OPTION FIXTURE TEXT: with this option, the folded stacks contain the text.
has_frames() {
    stackcollapse -q "$1" "$FIXTURES/$2" | grep -F -- "$3"
}

@test "every metric is read in one pass" {
    has_metric pprof/go-cpu.pb.gz '83 samples - samples'
    has_metric pprof-raw/go-cpu.raw.txt '83 samples - samples'
    has_metric oprofile/twoevents-symbols.txt '689 samples - RETIRED_INSTRUCTIONS'
    has_metric oprofile-xml/twoevents-callgraph.xml '689 samples - RETIRED_INSTRUCTIONS'
    has_metric vtune/constructed-memory-consumption.csv '14 - Allocations'
    has_metric vsprof/vsprof-constructed-sampling.csv 'Exclusive Samples %'
    has_metric instruments/constructed-allocations.txt '1,200 allocations - count'
    has_metric ghc/constructed-ticks.prof '1,000 B - alloc'
    has_metric go-debug/go-heap.debug1.txt ' alloc_objects'
}

@test "a time comes with its count of samples" {
    has_metric pprof/go-cpu.pb.gz '830 ms 83 cpu'
    has_metric pprof-raw/go-cpu.raw.txt '830 ms 83 cpu'
    has_metric ghc/constructed-ticks.prof '23 ms 23 time'
}

@test "an unreadable cell of another metric leaves the shown one whole" {
    printf 'Function Stack,CPU Time:Self,Waits:Self,Module\nmain,1.0,2,a\n f,2.0,many,a\n' > report.csv
    run -0 stackcollapse --info report.csv
    [[ $output == *'3 s'* && $output == *'some cells of Waits cannot be read'* ]]
}

@test "pprof's forms give the same lines" {
    stackcollapse -q --srcline "$FIXTURES/pprof/go-cpu.pb.gz" > expected
    grep -F 'main.(*T).Do:main.go:86;main.cpuIntensiveTask:main.go:47 ' expected
    stackcollapse -q --srcline "$FIXTURES/pprof-raw/go-cpu.raw.txt" | cmp - expected
    stackcollapse -q --context "$FIXTURES/pprof-traces/go-cpu.traces-addresses.txt" | cmp - expected
}

@test "every report with lines spells them alike" {
    has_frames --srcline go-debug/go-heap.debug1.txt 'main.(*T).Do:main.go:96;main.(*T).index:main.go:75 '
    has_frames --srcline go-dump/go-panic.txt 'main.main:main.go:176;main.(*T).checkout:main.go:133;'
    has_frames --srcline gperftools/gperf-heap.text-stacks.txt 'parse_input:demo.c:15;new_node:demo.c:13 800000'
    has_frames --srcline oprofile/multiapp-symbols-debuginfo.txt ';helper:dup1.c:2 118'
    has_frames --srcline oprofile-xml/tree-details-debuginfo.xml ';shared:tree.c:4 334'
    has_frames --srcline ghc/constructed-ticks.prof ';fib:a.hs:3 20000'
    has_frames --srcline vtune/constructed-callstacks.csv 'main:main.c;unpack:pack.c 125000'
    printf '  flat  flat%%   sum%%   cum   cum%%\n  10ms   100%%   100%%  10ms   100%%  main.f a.go:7\n' > top.txt
    [ "$(stackcollapse -q --srcline top.txt)" = 'main.f:a.go:7 10000000' ]
}

@test "opreport -d splits a symbol by line" {
    cat > report.txt << 'END'
vma      samples  %        linenr info                 image name               symbol name
00001139 10       100.000  tree.c:3                    tree                     leaf
  0000114e 6        60.0000  tree.c:5
  00001152 3        30.0000  tree.c:6
END
    [ "$(stackcollapse -q report.txt)" = 'tree;leaf 10' ]
    [ "$(stackcollapse -q --srcline report.txt)" = $'tree;leaf:tree.c:3 1\ntree;leaf:tree.c:5 6\ntree;leaf:tree.c:6 3' ]
}

@test "frames have their modules" {
    has_frames --group-by=module pprof/go-cpu.pb.gz 'shop 830000000'
    has_frames --group-by=module pprof-raw/go-cpu.raw.txt 'shop 830000000'
    has_frames --group-by=module oprofile-xml/tree-details-debuginfo.xml 'tree;libwork.so 259'
    has_frames --group-by=module vtune/constructed-callstacks.csv 'shop;libpack.so 875000'
    printf 'Level,Function Name,Exclusive Samples,Module Name\n0,a.exe,0,\n1,f,5,b.dll\n' > tree.csv
    [ "$(stackcollapse --group-by module tree.csv)" = 'a.exe;b.dll 5' ]
    has_frames --group-by=module ghc/constructed-ticks.prof 'MAIN;Main 20000'
}

@test "a goroutine is a thread" {
    [ "$(total --thread '^1$' "$FIXTURES/go-dump/go-goroutine.debug2.txt")" = 1 ]
}

@test "a label that no sample has is an error with the choices" {
    for file in pprof/go-cpu.pb.gz pprof-raw/go-cpu.raw.txt pprof-traces/go-cpu.traces.txt; do
        fails 2 "no label 'user'; the choices are: handler, tenant" stackcollapse --label user "$FIXTURES/$file"
    done
    fails 2 'tenant' stackcollapse --label user "$FIXTURES/go-dump/constructed-labelled-goroutines.txt"
    for file in pprof-top/go-cpu.top.txt pprof-tree/go-cpu.tree.txt go-debug/go-block.debug1.txt \
        gperftools/gperf-cpu.text.txt; do
        fails 2 'these samples have no labels' stackcollapse --label user "$FIXTURES/$file"
    done
    stackcollapse -q --label tenant "$FIXTURES/pprof-top/go-cpu.top.txt" "$FIXTURES/pprof/go-cpu.pb.gz" | grep '^tenant='
}

@test "microseconds and nanoseconds merge and compare, across formats" {
    printf 'Function Stack,CPU Time:Self,Module\nmain,0.5,[Unknown]\n' > vtune.csv
    printf 'Samples:\ncpu/nanoseconds\n         7: 1\nLocations\n     1: 0x1 main a.go:1:0 s=1\n' > fine.txt
    sed s/nano/micro/ fine.txt > coarse.txt
    [ "$(stackcollapse coarse.txt fine.txt 2>&1)" = 'main 7007' ]
    [ "$(stackcollapse vtune.csv fine.txt 2>&1)" = 'main 500000007' ]
    [ "$(stackcollapse --diff coarse.txt fine.txt 2>&1)" = 'main 7000 7' ]
    [ "$(stackcollapse --diff vtune.csv fine.txt 2>&1)" = 'main 500000000 7' ]
    stackcollapse --info vtune.csv fine.txt | grep 'CPU Time'
    stackcollapse --info fine.txt vtune.csv | lacks 'CPU Time'
    [ "$(total "$FIXTURES/ghc/constructed-ticks.prof" "$FIXTURES/instruments/constructed-time.txt")" = 2523000000 ]
}

@test "wall-clock time is not added to CPU time" {
    [ "$(total "$FIXTURES/pprof/go-cpu.pb.gz" "$FIXTURES/pprof/fgprof.pb.gz")" = 830000000 ]
}
