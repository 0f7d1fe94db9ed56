# --top, --callers and --tree, as text, Markdown and JSON.
load common

write_calls() {
    printf 'main;f;f;g 60\nmain;f 20\nmain;h;f 10\nmain;\033[2J 10\n' > calls
}

# json EXPRESSION: evaluates it on the report `r` from standard input.
json() {
    node -p "const r = JSON.parse(require('fs').readFileSync(0, 'utf8')); $1"
}

@test "--top has the grand total, counts recursion once, and has no rows of zeros" {
    write_calls
    stackcollapse --top calls > report
    diff - report <<'END'
Total: 100
Self       %  Total       %  Function
  60  60.00%     60  60.00%  g
  30  30.00%     90  90.00%  f
  10  10.00%     10  10.00%  \x1b[2J
END
    [ "$(stackcollapse --by total --top=2 calls | awk 'NR > 2 { print $5 }' | xargs)" = "main f" ]
}

@test "--callers gives callers and callees with their shares" {
    write_calls
    stackcollapse --callers '^f$' calls > report
    diff - report <<'END'
Total: 100
Self       %  Total       %  Function
  30  30.00%     90  90.00%  f
                 80  88.89%    called by main
                 10  11.11%    called by h
                 60  66.67%    calls g
END
    stackcollapse --callers nothing calls | grep -x 'No function matches.'
}

@test "--tree leaves out what is below its percentage" {
    write_calls
    [ "$(stackcollapse --tree=50% --to json calls | json 'r.rows.map((row) => row.depth + row.name + row.total).join()')" = 0main100,1f80,2f60,3g60 ]
}

@test "a comparison gives before, after, change and percent" {
    printf 'main;same 5\nmain;gone 10\nmain;step 40\n' > before
    printf 'main;same 5\nmain;new 30\nmain;step 60\n' > after
    stackcollapse --diff --top before after > report
    diff - report <<'END'
Total: 55 before, 95 after (+40, +72.7%)
Self before  After  Change        %  Function
          0     30     +30      new  new
         40     60     +20   +50.0%  step
         10      0     -10  -100.0%  gone
END
    [ "$(stackcollapse --diff --to json before after | json 'JSON.stringify(r.rows[2].self)')" = '{"before":10,"after":0,"change":-10,"percent":-100}' ]
}

@test "names stay text in JSON and Markdown" {
    printf '%s 1\n' 'a"\<b>`|*x* @you' > odd
    [ "$(stackcollapse --to json odd | json 'r.rows[0].name')" = 'a"\<b>`|*x* @you' ]
    stackcollapse --top odd -o odd.md
    grep -F '| `` a"\<b>`\|*x* @you `` |' odd.md
}

@test "names are fitted to a terminal" {
    printf 'start_%0200d_end 1\n' 0 > long
    on_terminal 'stty cols 60; stackcollapse --top long' | tr -d '\r' > report
    [ "$(tail -1 report | LC_ALL=C.UTF-8 wc -m)" = 61 ]
    grep 'start_0*….*_end$' report
}

@test "the error for --top 5 suggests --top=5, and a form that does not suit the command is refused" {
    fails 2 "write --top=5" stackcollapse --top 5 small.folded
    fails 2 "not as folded" stackcollapse --top --to folded small.folded
    fails 2 "use flamegraph" stackcollapse small.folded -o graph.svg
}
