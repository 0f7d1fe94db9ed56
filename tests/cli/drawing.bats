# The static picture, and flamegraph's options for it.
load common

draw() {
    flamegraph "$@" > out.svg
    xmllint --huge --noout out.svg
}

value() {
    xpath out.svg "string($1)"
}

fill() {
    value "$(frame "$1")/ancestor::g[@fill]/@fill" | grep .
}

same_fill() {
    local first
    first=$(fill "$1")
    [ "$(fill "$2")" = "$first" ]
}

# hue NAME: prints a word for the frame's colour, such as green or orange.
hue() {
    local color r g b
    color=$(fill "$1")
    r=$((16#${color:1:2})) g=$((16#${color:3:2})) b=$((16#${color:5:2}))
    if ((r == g && g == b)); then echo grey
    elif ((b > r + 30 && g > r + 30 && (b - g) ** 2 < 400)); then echo aqua
    elif ((g > r && g > b)); then echo green
    elif ((b > r && b > g)); then echo blue
    elif ((r - g < 25)); then echo yellow
    elif ((g - b > 40)); then echo orange
    else echo red; fi
}

@test "frames are as wide as their weight, with the root at the bottom" {
    draw small.folded
    [ "$(value "$(frame read)/@width") $(value "$(frame read)/@x")" = "707.5 364" ]
    [ "$(value "$(frame read)")" = "read (60, 60.00%)" ]
    (($(value "$(frame all)/@y") == $(value "$(frame read)/@y") + 48))
    draw -i small.folded
    (($(value "$(frame all)/@y") == $(value "$(frame read)/@y") - 48))
    [ "$(value '//text[1]')" = "Icicle Graph" ]
}

@test "a function is drawn once though its lines are not neighbours" {
    draw "$FIXTURES/folded/sort-split.txt"
    [ "$(value "count($(frame f))")" = 1 ]
}

@test "--width, --height and the font options" {
    draw --width 620 --height 20 --fonttype Verdana --fontsize 10 --fontwidth 4.5 small.folded
    [ "$(value /svg/@width) $(value "$(frame main)/@width") $(value "$(frame main)/@height")" = "620 599.5 19" ]
    [ "$(value /svg/@font-family) $(value /svg/@font-size)" = "Verdana 10" ]
    [ "$(value "count(//text[. = 'dr…'])")" = 1 ]
}

@test "--total, --factor and --countname" {
    draw --total 200 --factor 1e-3 --countname calls small.folded
    [ "$(value "$(frame read)")" = "read (0.06 calls, 30.00%)" ]
    [ "$(value "$(frame all)/@width")" = 589.5 ]
    run -0 --separate-stderr flamegraph --total 5 small.folded
    [[ $stderr == *"--total is less"* ]]
}

@test "--reverse and --sort width" {
    draw --reverse small.folded
    [ "$(value "count($(frame main))")" = 3 ]
    draw --sort width small.folded
    [ "$(value "$(frame parse)/@x")" = 10 ]
}

@test "only --minwidth removes frames from the file" {
    printf 'main;wide 100000\nmain;thin 1\n' > thin.folded
    draw thin.folded
    packed_data out.svg | grep -a thin
    for limit in 0.5 1%; do
        draw --minwidth $limit thin.folded
        packed_data out.svg | lacks thin
        [ "$(value "$(frame all)")" = "all (100,001, 100.00%)" ]
    done
}

@test "--static has no script and no data" {
    draw --static small.folded
    [ "$(value 'count(//script | //metadata)') $(value 'count(//rect[title])')" = "0 5" ]
}

@test "each palette gives its kinds of frame their colours" {
    check() {
        printf '%s 1\n' "$2" | draw --colors "$1"
        local name=${2##*;}
        [ "$(hue "${name%_\[?\]}")" = "$3" ] || { echo "$* is $(fill "${name%_\[?\]}")"; return 1; }
    }
    check java 'f_[j]' green; check java 'f_[i]' aqua; check java 'f_[k]' orange; check java org/A.f green
    check java A::f yellow; check java read red; check js 'f /a/b.js:1' green; check js Builtin:f aqua
    check perl Perl_run green; check python 'f /lib/python3.11/re.py' yellow; check python 'f site-packages/x.py' aqua
    check rust std::f orange; check rust app::f aqua; check rust read yellow
    check chain 'a;--;waker' aqua; check chain sleeper blue; check wakeup f aqua; check io f blue
    check hot - grey; check hot -- grey; check colorblind 'f_[k]' blue; check purple f blue
    for name in red green blue aqua yellow orange; do check $name f $name; done
}

@test "colours depend on the name alone, unless --random" {
    draw small.folded
    first=$(fill read)
    echo 'other;read 1' | draw --deterministic
    [ "$(fill read)" = "$first" ]
    printf 'vfs_read 1\nvfs_write 1\n' | draw --hash
    same_fill vfs_read vfs_write
    seq -f 'f%g 1' 50 > many.folded
    flamegraph --random many.folded > one.svg
    flamegraph --random many.folded > two.svg
    run -1 cmp one.svg two.svg
}

@test "--colordiffusion makes wider frames redder" {
    draw --colordiffusion small.folded
    same_fill parse read
    [[ $(fill main) == \#* && $(fill main) < $(fill draw) ]]
}

@test "--cp keeps palette.map's colours and adds the new ones" {
    printf 'read->rgb(0,0,90)\r\nP::operator->->rgb(4,5,6)\r\n' > palette.map
    draw --cp small.folded
    [ "$(fill read) $(value "//text[. = 'read']/@fill")" = "#00005a #fff" ]
    [ "$(sed 's/->rgb([0-9]*,[0-9]*,[0-9]*)$//' palette.map | xargs)" = "P::operator-> draw main parse read" ]
    first=$(fill main)
    draw --cp --colors mem small.folded
    [ "$(fill main)" = "$first" ]
    echo nonsense >> palette.map
    fails 1 "palette.map: line 6" flamegraph --cp small.folded
}

@test "themes and the colours around the frames" {
    paper() { value '//rect[@class = "fo-paper"]/@fill'; }
    draw --theme dark small.folded
    [ "$(paper)" = "#1b1a19" ]
    draw --bgcolors '#123456' --uicolor '#00ff00' --stroke-color '#0000ff' --search-color '#ff00ff' small.folded
    [ "$(paper) $(value '//g[@class = "fo-ink"]/@fill') $(value //@stroke)" = "#123456 #00ff00 #0000ff" ]
    [ "$(value //@search-color)" = "#ff00ff" ]
    draw --bgcolors blue small.folded
    [ "$(paper)" = "#eef1fd" ]
}

@test "--nameattr gives links and titles, and nothing that runs" {
    printf 'read\thref=https://example.org/?a&b\ttitle=<b>\tg_extra=opacity="0.5" onload="x()"\n' > attributes
    printf 'draw\thref=javascript:x()\tclass="><script>\ta_extra=style="fill:url(//example.org)"\n' >> attributes
    draw --nameattr attributes small.folded 2> notes
    [ "$(value //a/@href) $(value //a//title) $(value //a/@opacity)" = "https://example.org/?a&b <b> 0.5" ]
    [ "$(value "$(frame draw)/../@class")" = '"><script>' ]
    [ "$(value 'count(//@onload | //@style | //@href[contains(., "javascript")])')" = 0 ]
    [ "$(grep -c 'left out' notes)" = 3 ]
}

@test "any bytes in names and options stay text" {
    text=$(printf ']]></svg><!-- & " \xff\x01\xef\xbf\xbf \n\n -->')
    printf 'a;%s 1\n' "${text//$'\n'/}" | draw --title "$text" --subtitle "$text" --notes "$text" --countname "$text" \
        --nametype "$text" --fonttype "$text"
    [ "$(value //desc)" = $']]></svg><!-- & " ��� \n\n -->' ]
    lacks '^$' out.svg
}

@test "--encoding and --pretty-xml change the bytes, not the text" {
    echo 'größe 1' | draw --encoding ISO-8859-1 --pretty-xml --no-sort -vv
    [ "$(head -n 1 out.svg)" = '<?xml version="1.0" encoding="ISO-8859-1"?>' ]
    [ "$(LC_ALL=C grep -cP '[\x80-\xff]' out.svg) $(value "count($(frame größe))")" = "0 1" ]
    grep -q '^    <rect' out.svg
}

@test "large weights and fractions are shown exactly" {
    printf 'a 9007199254740993\nb 9007199254740993.25\n' | draw
    [ "$(value "$(frame a)") $(value "$(frame b)")" = "a (9,007,199,254,740,993, 50.00%) b (9,007,199,254,740,993.25, 50.00%)" ]
}

@test "a bad value is refused with what is allowed" {
    fails 2 "hot, mem, io" flamegraph --colors pink small.folded
    fails 2 "a whole number from 50" flamegraph --width wide small.folded
    fails 2 "0.1%" flamegraph --minwidth -1 small.folded
    fails 2 "#rrggbb" flamegraph --bgcolors '#12345g' small.folded
    fails 2 "above 0" flamegraph --factor 0 small.folded
    fails 2 "auto, light or dark" flamegraph --theme blue small.folded
    fails 2 "UTF-8" flamegraph --encoding UTF-16 small.folded
    fails 2 "a number from 1" flamegraph --fontsize nan small.folded
}
