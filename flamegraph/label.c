#include "flamegraph/label.h"

#include "core/utf8.h"
#include "profile/frames.h"

#define ELLIPSIS "\xe2\x80\xa6"

enum { LEAST_COLUMNS = 3 };

/* Removes the first character, and returns its width: 2 in the scripts that are usually drawn wide, or else 1. */
static size_t take_columns(struct slice *text)
{
    uint32_t c = utf8_take(text);
    return c >= 0x1100 && (c < 0x2000 || c > 0x2DFF) ? 2 : 1;
}

/* The longest start of the text that fits. */
static struct slice start_within(struct slice text, size_t columns)
{
    for (struct slice rest = text; rest.size;) {
        const char *end = rest.data;
        size_t needed = take_columns(&rest);
        if (needed > columns)
            return slice_between(text.data, end);
        columns -= needed;
    }
    return text;
}

static bool fits(struct slice text, size_t columns)
{
    return start_within(text, columns).size == text.size;
}

/* Returns 1 if a bracket opens here, -1 if one closes, or else 0. The signs in `->` and `operator<<` are not
 * brackets. */
static int bracket_at(struct slice name, size_t at)
{
    switch (name.data[at]) {
    case '(':
    case '[':
    case '{':
        return 1;
    case ')':
    case ']':
    case '}':
        return -1;
    case '<':
    case '>':
        break;
    default:
        return 0;
    }
    struct slice before = slice_first(name, at);
    if (slice_ends(before, "-") || slice_ends(before, "operator") || slice_ends(before, "operator<") ||
        slice_ends(before, "operator>") || slice_ends(before, "operator<="))
        return 0;
    return name.data[at] == '<' ? 1 : -1;
}

/* Where the bracket that opens here is closed, or the name's size if it never is. */
static size_t closing_of(struct slice name, size_t at)
{
    for (ptrdiff_t depth = 0; at < name.size; at++) {
        depth += bracket_at(name, at);
        if (!depth)
            break;
    }
    return at;
}

/* Whether the bracket that opens here holds the parameters or generic arguments of what precedes it. */
static bool opens_arguments(struct slice name, size_t at)
{
    char before = slice_at(name, at - 1);
    return is_word(before) || is_one_of(before, ">)=") ||
           (name.data[at] == '<' && slice_ends(slice_first(name, at), "::"));
}

/* Whether a source location starts here, as in `f /src/a.js:3` or `f:/src/a.js`. Neither C++'s `a::b` nor Java's
 * `Lambda/0x7f00` is one. */
static bool starts_location(struct slice name, size_t at)
{
    if (name.data[at] == ':')
        return slice_at(name, at + 1) == '/' && slice_at(name, at + 2) != '/';
    if (name.data[at] != ' ')
        return false;
    for (at++; at < name.size && name.data[at] != ' '; at++) {
        char c = name.data[at], after = slice_at(name, at + 1);
        if ((c == '/' && !is_digit(after)) || (c == ':' && after != ':' && name.data[at - 1] != ':'))
            return true;
    }
    return false;
}

/* Returns just the function of a name that --group-by line made, such as `function:file.c:12`. */
static struct slice without_line(struct slice name)
{
    struct slice rest, line, function, file;
    bool has_line = slice_cut_last(name, ":", &rest, &line) && slice_all(line, is_digit) &&
                    slice_cut_last(rest, ":", &function, &file) && slice_find_byte(file, '.') &&
                    !slice_find_byte(file, ' ') && is_word(slice_at(function, function.size - 1));
    /* In `f file:///a.js:12` and `f C:\a.js:12`, the colon before the file belongs to the location. */
    return has_line && !slice_starts(file, "//") && !slice_starts(file, "\\") ? function : name;
}

/* Adds the name without its arguments and its source location. */
static void shorten(struct buffer *out, struct slice name)
{
    size_t depth = 0, copied = 0, at = 0;
    for (; at < name.size && (depth || !starts_location(name, at)); at++) {
        int bracket = bracket_at(name, at);
        if (bracket > 0 && opens_arguments(name, at)) {
            size_t closing = closing_of(name, at);
            if (closing > at + 1 && closing < name.size) {
                buffer_add(out, slice_between(name.data + copied, name.data + at + 1));
                buffer_add_text(out, ELLIPSIS);
                copied = closing;
            }
            at = closing;
        } else if (bracket > 0 || depth) {
            depth += (size_t)bracket;
        }
    }
    buffer_add(out, slice_from(slice_first(name, at), copied));
}

static bool is_separator(char c)
{
    return c == '/' || c == '.' || c == ':' || c == '`' || c == ' ';
}

/* Whether this is a word that compilers and linkers append to a name, such as `cold` in `f.cold` or `func1` in Go's
 * `f.func1`. It would mean nothing as a label. */
static bool is_suffix(struct slice word)
{
    static const char *const words[] = {"cold", "const", "constprop", "isra", "llvm", "lto_priv", "part", "so"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (slice_is(word, words[i]))
            return true;
    if (!slice_take(&word, "func") && !slice_take(&word, "gowrap"))
        slice_take(&word, "deferwrap");
    return slice_all(word, is_digit);
}

/* Whether this part of a short name could be the function's own name. */
static bool is_own_name(struct slice part, bool follows_space)
{
    return part.size && !is_suffix(part) && !slice_starts(part, "<" ELLIPSIS) &&
           !is_one_of(part.data[0], follows_space ? "{<[(&-" : "{");
}

/* Returns where the function's own name starts: at the last part that is_own_name() accepts. Separators within brackets
 * do not end a part. */
static size_t start_of_own_name(struct slice name)
{
    size_t own = 0;
    for (size_t start = 0, at = 0; start < name.size; start = ++at) {
        for (; at < name.size && !is_separator(name.data[at]); at++)
            if (bracket_at(name, at) > 0)
                at = closing_of(name, at);
        if (is_own_name(slice_from(slice_first(name, at), start), slice_at(name, start - 1) == ' '))
            own = start;
    }
    return own;
}

/* V8 writes only a kind and a tier, such as `JS:~`, for a function that has no name. */
static bool is_nameless(struct slice name)
{
    if (is_one_of(slice_at(name, name.size - 1), "~^*+"))
        name.size--;
    return slice_ends(name, ":");
}

static size_t start_of_file_name(struct slice name)
{
    size_t start = name.size;
    while (start && !is_one_of(name.data[start - 1], "/ "))
        start--;
    return start < name.size ? start : 0;
}

/* Returns the longest end of the name that fits, starts at a part, and starts no later than `latest`. If there is none,
 * it returns the end from `latest`, which may be too long. */
static struct slice choose_end(struct slice name, size_t latest, size_t columns)
{
    size_t left = 0;
    for (struct slice rest = name; rest.size;)
        left += take_columns(&rest);
    bool in_parentheses = false;
    for (struct slice rest = name; rest.data < name.data + latest; left -= take_columns(&rest)) {
        bool starts_part = rest.data == name.data || (is_separator(rest.data[-1]) && !is_separator(rest.data[0]));
        if (starts_part && !in_parentheses && left <= columns)
            return rest;
        in_parentheses = rest.data[0] == '(' || (in_parentheses && rest.data[0] != ')');
    }
    return slice_from(name, latest);
}

static void add_telling_end(struct buffer *out, struct slice name, size_t columns)
{
    shorten(out, without_line(name));
    if (!out->size || is_nameless(buffer_slice(out))) {
        out->size = 0;
        buffer_add(out, choose_end(name, start_of_file_name(name), columns));
        return;
    }
    struct slice text = buffer_slice(out);
    buffer_drop_front(out, text.size - choose_end(text, start_of_own_name(text), columns).size);
}

void label_fit(struct buffer *out, struct slice name, size_t columns, bool keep_start)
{
    out->size = 0;
    frame_drop_mark(&name);
    if (columns < LEAST_COLUMNS)
        return;
    if (keep_start || fits(name, columns))
        buffer_add(out, name);
    else
        add_telling_end(out, name, columns);
    if (!fits(buffer_slice(out), columns)) {
        out->size = start_within(buffer_slice(out), columns - 1).size;
        buffer_add_text(out, ELLIPSIS);
    }
}
