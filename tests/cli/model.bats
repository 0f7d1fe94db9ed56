# What a profile keeps besides names: times, threads, metrics and lines.
load common
load shop

@test "--info gives the format, duration, metrics and threads" {
    write_recording
    stackcollapse -q --info recording > info
    diff - info <<'END'
Format: perf
Duration: 2.5 s

        Total  Samples  Metric
         7 ms        3  cpu-clock (default)
3 page-faults        1  page-faults

Weight  Process  Id  Thread
  4 ms        7   9  worker
  2 ms        7   8  worker
  1 ms        7   7  shop
END
}

@test "--thread matches a name or an id" {
    write_recording
    [ "$(stackcollapse -q --thread '^work' recording)" = 'worker;main;parse 6000000' ]
    [ "$(stackcollapse -q --thread '^9$' recording)" = 'worker;main;parse 4000000' ]
    [[ $(stackcollapse --thread nobody recording 2>&1) == *"--thread selects no samples"* ]]
    fails 2 "have no threads" stackcollapse --thread x small.folded
}

@test "--time counts from the earliest sample, and gives the range when it selects nothing" {
    write_recording
    [ "$(stackcollapse -q --time ..0.5 recording)" = 'shop;main;draw 1000000' ]
    [ "$(stackcollapse -q --time 1..2 recording)" = 'worker;main;parse 2000000' ]
    [[ $(stackcollapse --time 9.. recording 2>&1) == *"covers 0..2.501"* ]]
}

@test "grouping by what the input lacks is an error" {
    fails 2 "no frame has a module" stackcollapse --group-by module small.folded
}

@test "a source line after every frame is not taken for a header" {
    repeat 30 "$(printf 'app 1/2 7.1: 5 cycles:\n'; printf '\t%s f+0x1 (/lib/m.so)\n  a.c:%s\n' 1002 2 1003 3 1004 4 1005 5)
" > recording
    [ "$(stackcollapse -q --srcline recording)" = 'app;f:a.c:5;f:a.c:4;f:a.c:3;f:a.c:2 150' ]
}

@test "a graph's modules and files are those of the recording that it is compared with" {
    write_recording
    flamegraph -q recording > graph.svg
    [ "$(stackcollapse -q --diff --group-by module --thread '^9$' graph.svg recording)" = 'worker;shop 4000000 4000000' ]
}
