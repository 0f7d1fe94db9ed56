#include "core/log_prefix.h"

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

size_t log_prefix_size(struct slice line)
{
    size_t size = 0;
    for (struct slice rest = line; take_container(&rest) || take_time_stamp(&rest);) {
        if (rest.size && !slice_take(&rest, " ") && !slice_take(&rest, "\t"))
            break;
        size = line.size - rest.size;
    }
    return size;
}
