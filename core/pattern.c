#include "core/pattern.h"

#include <regex.h>

static const struct escape {
    char letter;
    const char *outside, *inside; /* what to write in its place, outside and inside brackets */
} escapes[] = {
    {'d', "[0-9]", "0-9"},
    {'D', "[^0-9]", "a separate [^0-9]"},
    {'w', NULL, "[:alnum:]_"},
    {'W', NULL, "a separate [^[:alnum:]_]"},
    {'s', NULL, "[:space:]"},
    {'S', NULL, "a separate [^[:space:]]"},
    {'h', "[[:blank:]]", "[:blank:]"},
    {'t', "[[:blank:]]", "[:blank:]"},
    {'p', "a class such as [[:alpha:]]", "a class such as [:alpha:]"},
    {'A', "^"},
    {'z', "$"},
    {'Z', "$"},
    {'Q', "a backslash before each special character"},
};

static bool refuse(struct slice written, const char *spelling, struct buffer *allowed)
{
    buffer_printf(allowed, "a POSIX extended regular expression (for %.*s, write %s)", SLICE_ARG(written), spelling);
    return false;
}

/* `rest` starts with a backslash. Outside brackets, the C library knows a few of Perl's escapes, and back references.
 */
static bool check_escape(struct slice rest, bool in_brackets, struct buffer *allowed)
{
    char letter = slice_at(rest, 1);
    if ((!is_letter(letter) && !is_digit(letter)) || (!in_brackets && is_one_of(letter, "wWsSbB123456789")))
        return true;
    const char *spelling = NULL;
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (escapes[i].letter == letter)
            spelling = in_brackets ? escapes[i].inside : escapes[i].outside;
    return refuse(slice_first(rest, 2), spelling ? spelling : "the character itself, or \\\\ for a backslash", allowed);
}

/* Whether a `]` comes before any `[`. */
static bool has_stray_bracket(struct slice rest)
{
    return slice_find_byte(slice_take_until(&rest, '['), ']') != NULL;
}

/* Takes a bracket expression, from after its `[`. In there, POSIX takes a backslash as itself. */
static bool check_brackets(struct slice *rest, struct buffer *allowed)
{
    slice_take(rest, "^");
    slice_take(rest, "]");
    while (rest->size && !slice_take(rest, "]")) {
        if (slice_take(rest, "\\\\") || (slice_starts(*rest, "[:") && slice_cut(*rest, ":]", NULL, rest)))
            continue;
        if (slice_starts(*rest, "\\]") && has_stray_bracket(slice_from(*rest, 2)))
            return refuse(SLICE("\\]"), "] first in the brackets", allowed);
        if (slice_starts(*rest, "\\-") && slice_at(*rest, 2) != ']')
            return refuse(SLICE("\\-"), "- last in the brackets", allowed);
        if (slice_starts(*rest, "\\") && !check_escape(*rest, true, allowed))
            return false;
        *rest = slice_from(*rest, 1);
    }
    return true;
}

static bool check_perl_syntax(struct slice rest, struct buffer *allowed)
{
    while (rest.size) {
        if (slice_take(&rest, "[")) {
            if (!check_brackets(&rest, allowed))
                return false;
        } else if (slice_starts(rest, "\\")) {
            if (!check_escape(rest, false, allowed))
                return false;
            rest = slice_from(rest, 2);
        } else if (slice_starts(rest, "+?") || slice_starts(rest, "}?")) {
            /* Perl's lazy repetition. POSIX would make all that is repeated optional. */
            return refuse(slice_first(rest, 2), "it without the ?", allowed);
        } else {
            rest = slice_from(rest, 1);
        }
    }
    return true;
}

bool pattern_check(const char *pattern, struct buffer *allowed)
{
    if (!check_perl_syntax(slice_of(pattern), allowed))
        return false;
    regex_t regex;
    int error = regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB);
    if (!error) {
        regfree(&regex);
        return true;
    }
    char cause[100];
    regerror(error, &regex, cause, sizeof cause);
    buffer_printf(allowed, "a POSIX extended regular expression (%s)", cause);
    return false;
}
