# Joins the viewer's modules into one short script, since every graph carries it. Usage: awk -f minify.awk FILE...
# Imports, comments and needless blanks go, and the names that it declares become short ones. This is no parser: it relies on
# the plain style that tests/viewer/sources.test.js and eslint check, such as a semicolon after every statement.

{ sub(/^ */, "") }
/^import / || /^\/[\/*]/ || /^\*/ || /^$/ { next }
{ sub(/^export /, ""); scan($0) }

function add(kind, text) {
    kinds[++count] = kind
    texts[count] = text
}

# Takes a piece of a template, up to its end or its next `${`.
function take_template(line) {
    match(line, /^.([^`$\\]|\\.|\$+[^{`$\\])*(\$*`|\$+\{)/)
    if (substr(line, RLENGTH, 1) == "{")
        brackets[++depth] = "$"
    add("text", substr(line, 1, RLENGTH))
}

function may_start_regex() {
    return texts[count] == "return" || (kinds[count] == "mark" && texts[count] !~ /[])]/) || texts[count] ~ /\$\{$/
}

function scan(line,    first) {
    while (line != "" && line !~ /^\/\//) {
        first = substr(line, 1, 1)
        if (first == "`" || (first == "}" && brackets[depth] == "$")) {
            depth -= first == "}"
            take_template(line)
        } else if (match(line, /^'([^'\\]|\\.)*'/) || match(line, /^"([^"\\]|\\.)*"/)) {
            add("text", substr(line, 1, RLENGTH))
        } else if (match(line, /^\/\*([^*]|\*[^\/])*\*\//) || match(line, /^ +/)) {
            was_apart[count + 1] = 1 # by blanks, or by a type's cast
        } else if (first == "/" && may_start_regex() && match(line, /^\/([^[\/\\]|\\.|\[([^]\\]|\\.)*\])+\/[a-z]*/)) {
            add("word", substr(line, 1, RLENGTH))
        } else if (match(line, /^[A-Za-z0-9_$]+/)) {
            if (texts[count] ~ /^(const|let|class|function)$/)
                is_declared[substr(line, 1, RLENGTH)] = 1
            add("word", substr(line, 1, RLENGTH))
            is_in_braces[count] = brackets[depth] == "{"
        } else {
            RLENGTH = substr(line, 1, 3) == "..." ? 3 : 1
            if (index("([{", first))
                brackets[++depth] = first
            depth -= index(")]}", first) > 0
            add("mark", substr(line, 1, RLENGTH))
        }
        if (RLENGTH < 1) {
            print "minify.awk: cannot read line " FNR " of " FILENAME > "/dev/stderr"
            exit has_failed = 1
        }
        line = substr(line, RLENGTH + 1)
    }
}

# A name that may also be a property, a method or a key must stay as it is.
function may_be_property(at) {
    return texts[at - 1] == "." || (is_in_braces[at] && texts[at - 1] ~ /^[{,]$/ && texts[at + 1] ~ /^[,}:=]$/) ||
        texts[at] ~ /^(start|location|history|document|window)$/ # the browser itself knows these
}

function short_name(number,    letters) {
    letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return (number < 52 ? "$" : substr(letters, int(number / 52), 1) "$") substr(letters, number % 52 + 1, 1)
}

function needs_blank(at) {
    if (kinds[at] == "word")
        return kinds[at - 1] == "word"
    if (texts[at - 2] texts[at - 1] texts[at] == "]]>") # that would end the SVG's CDATA
        return 1
    return texts[at] == texts[at - 1] && texts[at] ~ /^[-+]$/ && was_apart[at]
}

END {
    if (has_failed)
        exit 1
    for (at = 1; at <= count; at++)
        if (kinds[at] == "word" && may_be_property(at))
            delete is_declared[texts[at]]
    for (at = 1; at <= count; at++) {
        text = texts[at]
        if (text in is_declared && length(text) > 3 && !(text in renamed))
            renamed[text] = short_name(renamed_count++)
        if (kinds[at] == "mark" && text ~ /^[;,]$/ && texts[at + 1] == "}")
            continue
        printf "%s%s", needs_blank(at) ? " " : "", text in renamed ? renamed[text] : text
        # Line ends keep the script within what editors and XML parsers handle well.
        if (text == ";" && (column += 1) % 40 == 0)
            printf "\n"
    }
    printf "\n"
}
