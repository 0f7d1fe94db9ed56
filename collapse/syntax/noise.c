#include "collapse/syntax/noise.h"

/* In a pattern, 9 stands for any digit and A for any letter. */
static bool take_pattern(struct slice *text, const char *pattern)
{
    size_t size = 0;
    for (; pattern[size]; size++) {
        char c = slice_at(*text, size);
        if (pattern[size] == '9' ? !is_digit(c) : pattern[size] == 'A' ? !is_letter(c) : c != pattern[size])
            return false;
    }
    *text = slice_from(*text, size);
    return true;
}

static bool is_clock_byte(char c)
{
    return is_digit(c) || is_one_of(c, ".,:+-Z]");
}

static bool take_time_stamp(struct slice *text)
{
    static const char *const dates[] = {"9999-99-99T", "9999-99-99 ", "9999/99/99 ", "A9999 "};
    struct slice rest = *text;
    slice_take(&rest, "[");
    bool is_syslog = take_pattern(&rest, "AAA 99 ") || take_pattern(&rest, "AAA  9 ");
    for (size_t i = 0; i < COUNT_OF(dates) && !take_pattern(&rest, dates[i]);)
        i++;
    if (!take_pattern(&rest, "99:99:99"))
        return false;
    slice_take_while(&rest, is_clock_byte);
    if (is_syslog) /* the host and the program follow */
        slice_cut(rest, "]:", NULL, &rest);
    if (!slice_take(&rest, " stdout F")) /* Kubernetes' log files */
        slice_take(&rest, " stderr F");
    *text = rest;
    return true;
}

static bool is_container_byte(char c)
{
    return is_word(c) || c == '-' || c == '.';
}

/* `app-1  |` from Docker Compose, or `[pod/app/main]` from kubectl. */
static bool take_container(struct slice *text)
{
    struct slice rest = *text;
    if (slice_starts(rest, "[pod/"))
        return slice_cut(rest, "]", NULL, text);
    if (!is_letter(slice_at(slice_take_while(&rest, is_container_byte), 0)) ||
        !slice_take_while(&rest, is_blank).size || !slice_take(&rest, "|"))
        return false;
    *text = rest;
    return true;
}

size_t noise_prefix_size(struct slice line)
{
    size_t size = 0;
    for (struct slice rest = line; take_container(&rest) || take_time_stamp(&rest);) {
        if (rest.size && !slice_take(&rest, " ") && !slice_take(&rest, "\t"))
            break;
        size = line.size - rest.size;
    }
    return size;
}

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
    /* A logger may put its own words first. */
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
