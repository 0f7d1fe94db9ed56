# Flame charts of timed input, as the static picture draws them.
load common

# stall [EVENT]: prints perf text in which thread 11 serves from 0 to 1 s, sleeps, and stalls from 3 to 4.8 s.
# Thread 12 helps from 2 to 2.5 s and from 4.9 to 5 s. A sample is taken every 10 ms.
stall() {
    awk -v event="${1:-10000000 cpu-clock}" '
        function sample(thread, leaf) {
            printf "app 10/%d [000] %.6f: %s:\n\t1000 %s+0x1 (/bin/app)\n\t1000 main+0x1 (/bin/app)\n\n", thread, 7 + i / 100, event, leaf
        }
        BEGIN {
            for (i = 0; i < 500; i++) {
                if (i < 100 || (i >= 300 && i < 480)) sample(11, i < 100 ? "serve" : "rehash")
                if ((i >= 200 && i < 250) || i >= 490) sample(12, "help")
            }
        }'
}

# titles NAME FILE: prints the times that the picture gives in the titles of the frames with that name.
titles() {
    grep -o "<title>$1 ([^)]*)" "$2" | sed 's/.*(//; s/)//' | paste -sd,
}

@test "a timed chart draws each frame at its time, and sleep as a gap" {
    for event in '10000000 cpu-clock' '123456 cycles'; do
        for options in '' --static --inverted; do
            stall "$event" | flamegraph -q --flamechart --width 1020 ${options:+"$options"} > out.svg
            [ "$(titles rehash out.svg)" = "3.00 s to 4.80 s" ]
            [ "$(titles help out.svg)" = "2.00 s to 2.50 s,4.90 s to 5.00 s" ]
            grep -q '<rect x="610" [^>]*width="359.5"[^>]*><title>rehash' out.svg
            grep -q '<text x="610" [^>]*>3.0 s<' out.svg
        done
    done
}

@test "a timed chart holds the usual tree, and reads back in its order" {
    stall > in.txt
    flamegraph -q --flamechart in.txt > out.svg
    grep -q ' opens-on-chart=""' out.svg
    for option in --flamechart --time=3..4 --thread=12; do
        stackcollapse -q "$option" in.txt > expected
        stackcollapse -q "$option" out.svg | diff expected -
    done
}

@test "a chart without times says that its axis is not time" {
    printf 'm;b 1\nm;a 2\n' | flamegraph --flamechart --static > out.svg
    grep -q 'The axis is not time' out.svg
    stall | flamegraph -q --flamechart --no-timeline > out.svg
    grep -q 'The axis is not time' out.svg
    stall | stackcollapse -q --flamechart > expected
    stackcollapse -q --flamechart out.svg | diff expected -
}

@test "a timed chart says how many threads it leaves out" {
    for thread in 1 2 3 4 5 6; do
        printf 'app 10/%d [000] 1.%d00000: 1000000 cpu-clock:\n\t1000 main+0x1 (/bin/app)\n\n' "$thread" "$thread"
    done | flamegraph -q --flamechart --static > out.svg
    grep -q 'The busiest 4 of 6 threads' out.svg
}

@test "a graph keeps its times when it has one metric and its frames have only names" {
    cat > trace.json <<'END'
{"$schema":"https://www.speedscope.app/file-format-schema.json","shared":{"frames":[{"name":"z"},{"name":"a"}]},
 "profiles":[{"type":"evented","name":"t","unit":"milliseconds","startValue":0,"endValue":10,"events":[
  {"type":"O","frame":0,"at":0},{"type":"C","frame":0,"at":4},{"type":"O","frame":1,"at":4},{"type":"C","frame":1,"at":10}]}]}
END
    [ "$(flamegraph -q --flamechart trace.json | stackcollapse -q --flamechart | xargs)" = "z 4000000 a 6000000" ]
    [ "$(flamegraph -q trace.json | stackcollapse -q --time 0..0.002 | xargs)" = "z 2000000" ]
}

@test "a chart of wall time puts a thread that ran before one that only waited" {
    cat > in.txt <<'END'
idle 10/12 [000] 1.000000: 1 context-switches:
	1000 schedule+0x1 (/bin/app)

idle 10/12 [000] 1.000000: PERF_RECORD_SWITCH OUT
busy 10/11 [000] 2.000000: 1000000000 cpu-clock:
	1000 work+0x1 (/bin/app)

idle 10/12 [000] 5.000000: PERF_RECORD_SWITCH IN
END
    flamegraph -q --flamechart --static --inverted --metric wall in.txt > out.svg
    [ "$(grep -o '>[a-z]* 1[12]<' out.svg | xargs)" = ">busy 11< >idle 12<" ]
}
