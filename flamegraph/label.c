#include "flamegraph/label.h"

#include "core/utf8.h"
#include "profile/frames.h"

#define ELLIPSIS "\xe2\x80\xa6"

enum { LEAST_COLUMNS = 3 };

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

static bool is_location(struct slice after_space)
{
    struct slice word = slice_take_until(&after_space, ' ');
    return slice_find_byte(word, '/') || slice_find_byte(word, ':');
}

static void shorten(struct buffer *out, struct slice name)
{
    size_t depth = 0, opened = 0, parentheses = 0;
    for (size_t at = 0; at < name.size; at++) {
        char c = name.data[at], before = slice_at(name, at - 1);
        parentheses += (size_t)((c == '(') - (c == ')' && parentheses));
        if (c == ' ' && !depth && !parentheses && is_location(slice_from(name, at + 1)))
            return;
        if (c == '<' && !depth++)
            opened = at;
        bool closes = c == '>' && before != '-' && depth && !--depth;
        char before_opening = slice_at(name, opened - 1);
        if (closes && (is_word(before_opening) || before_opening == ':')) {
            out->size -= at - opened - 1;
            buffer_add_text(out, ELLIPSIS);
        }
        buffer_add_byte(out, c);
    }
}

static bool is_separator(char c)
{
    return is_one_of(c, "/.:`");
}

/* What compilers and linkers add to a name, and means nothing without it. */
static bool is_suffix(struct slice word)
{
    static const char *const words[] = {"cold", "constprop", "isra", "llvm", "lto_priv", "part", "so"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (slice_is(word, words[i]))
            return true;
    slice_take(&word, "func");
    return slice_all(word, is_digit);
}

static const char *start_of_suffixes(struct slice name)
{
    slice_drop_suffix(&name, "]");
    for (struct slice stem, word; slice_cut_last(name, ".", &stem, &word) && is_suffix(word);)
        name = stem;
    return slice_end(name);
}

/* The longest end that fits, else the shortest that says something. */
static struct slice choose_end(struct slice name, size_t columns)
{
    size_t left = 0, characters = 0;
    for (struct slice rest = name; rest.size; characters++)
        left += take_columns(&rest);
    struct slice chosen = name;
    const char *suffixes = start_of_suffixes(name);
    for (struct slice rest = name; rest.data < suffixes; characters--, left -= take_columns(&rest)) {
        if (rest.data > name.data && (!is_separator(rest.data[-1]) || is_separator(rest.data[0])))
            continue;
        if (left <= columns)
            return rest;
        if (characters >= LEAST_COLUMNS)
            chosen = rest;
    }
    return chosen;
}

void label_fit(struct buffer *out, struct slice name, size_t columns, bool keep_start)
{
    out->size = 0;
    frame_drop_mark(&name);
    if (columns < LEAST_COLUMNS)
        return;
    if (keep_start || fits(name, columns)) {
        buffer_add(out, name);
    } else {
        shorten(out, name);
        buffer_drop_front(out, out->size - choose_end(buffer_slice(out), columns).size);
    }
    if (!fits(buffer_slice(out), columns)) {
        out->size = start_within(buffer_slice(out), columns - 1).size;
        buffer_add_text(out, ELLIPSIS);
    }
}
