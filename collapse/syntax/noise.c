#include "collapse/syntax/noise.h"

bool noise_is_trace_frame(struct slice line)
{
    if (!slice_take_while(&line, is_blank).size)
        return false;
    return slice_starts(line, "at ") || slice_starts(line, "File \"") || slice_starts(line, "Suppressed: ") ||
           (slice_starts(line, "... ") && (slice_ends(line, " more") || slice_ends(line, " omitted")));
}

static bool is_class_name_byte(char c)
{
    return is_word(c) || c == '.' || c == '$';
}

bool noise_names_exception(struct slice line)
{
    line = slice_trim_left(line);
    if (slice_starts(line, "Caused by") || slice_starts(line, "Suppressed: ") ||
        slice_starts(line, "Exception in thread ") || slice_starts(line, "Traceback ("))
        return true;
    /* A logger may put its own words first, so each word is tried. It must end the line or be followed by a colon, and
     * show two of three signs: it comes first, it has a package, or its name ends like an exception's. */
    for (bool is_first = true; line.size; is_first = false) {
        struct slice word = slice_take_word(&line), name = slice_take_while(&word, is_class_name_byte), class = name;
        if (word.size ? word.data[0] != ':' : line.size > 0)
            continue;
        bool is_qualified = slice_cut_last(name, ".", NULL, &class);
        bool is_capitalised = slice_at(class, 0) >= 'A' && slice_at(class, 0) <= 'Z';
        bool says_so = slice_ends(class, "Exception") || slice_ends(class, "Error") || slice_ends(class, "Throwable");
        if (is_capitalised && is_first + is_qualified + says_so >= 2)
            return true;
    }
    return false;
}

static bool is_sentence_byte(char c)
{
    return !is_one_of(c, "(<`+;");
}

bool noise_is_prose(struct slice text)
{
    struct slice rest = slice_trim_left(text);
    return slice_cut(rest, " ", NULL, &rest) && slice_holds(slice_trim_left(rest), " ") &&
           slice_all(text, is_sentence_byte) && !slice_holds(text, "::");
}
