#include "collapse/syntax/urls.h"

/* Takes the text up to and including its first `://`. Takes nothing if there is none. */
static struct slice take_through_scheme(struct slice *text)
{
    for (struct slice rest = *text; rest.size;) {
        slice_take_until(&rest, ':');
        if (slice_take(&rest, "//")) {
            struct slice taken = slice_between(text->data, rest.data);
            *text = rest;
            return taken;
        }
    }
    return SLICE("");
}

/* Appends what follows a URL's `://`. Returns whether it had a query or a fragment. */
static bool add_after_scheme(struct buffer *out, struct slice url)
{
    struct slice rest = url;
    rest = slice_take_until(&rest, '?');
    struct slice with_fragment = rest;
    rest = slice_take_until(&with_fragment, '#');
    bool was_cut = rest.size < url.size;
    /* An archive's or a proxy's path may hold another URL. */
    for (;;) {
        struct slice path = rest, user, host;
        struct slice authority = slice_take_until(&path, '/');
        /* In `webpack://@scope/package` nothing comes before the `@`, so there are no credentials to drop. */
        if (slice_find_byte(authority, '@') && slice_cut_last(authority, "@", &user, &host) && user.size)
            rest = slice_from(rest, user.size + 1);
        struct slice before_next = take_through_scheme(&rest);
        buffer_add(out, before_next.size ? before_next : rest);
        if (!before_next.size)
            return was_cut;
    }
}

void urls_add_location(struct buffer *out, struct slice location)
{
    struct slice scheme = take_through_scheme(&location);
    buffer_add(out, scheme.size ? scheme : location);
    if (scheme.size)
        add_after_scheme(out, location);
}

static bool is_closing(char c)
{
    return is_one_of(c, ")]>\"',");
}

/* Returns the end of a word that is not part of its URL, such as the `:10:4)` of `a.js?v=2:10:4)`. */
static struct slice ending_of(struct slice word)
{
    struct slice url = word;
    slice_drop_while(&url, is_closing);
    for (int numbers = 0; numbers < 2; numbers++) {
        struct slice shorter = url;
        if (slice_drop_while(&shorter, is_digit).size && slice_drop_suffix(&shorter, ":"))
            url = shorter;
    }
    return slice_from(word, url.size);
}

void urls_add_text(struct buffer *out, struct slice text)
{
    for (struct slice before; (before = take_through_scheme(&text)).size;) {
        buffer_add(out, before);
        struct slice word = slice_take_while(&text, is_not_blank);
        if (add_after_scheme(out, word))
            buffer_add(out, ending_of(word));
    }
    buffer_add(out, text);
}
