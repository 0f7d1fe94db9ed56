#include "collapse/shapes/json_plain.h"

static bool take_string(struct slice *text)
{
    for (struct slice rest = slice_from(*text, 1);;) {
        const char *quote = slice_find_byte(rest, '"'), *escapes = quote;
        if (!quote)
            return false;
        while (escapes[-1] == '\\')
            escapes--;
        rest = slice_between(quote + 1, slice_end(rest));
        if ((quote - escapes) % 2 == 0) {
            *text = rest;
            return true;
        }
    }
}

static bool take_nested(struct slice *text)
{
    for (size_t depth = 0; text->size;) {
        char c = text->data[0];
        if (c != '"')
            *text = slice_from(*text, 1);
        else if (!take_string(text))
            return false;
        depth += c == '{' || c == '[';
        if ((c == '}' || c == ']') && !--depth)
            return true;
    }
    return false;
}

static bool is_in_number(char c)
{
    return is_digit(c) || c == '.' || c == '-';
}

/* With the white space around it. Empty if there is none. */
static struct slice take_value(struct slice *text)
{
    slice_take_while(text, is_space);
    const char *start = text->data;
    char first = slice_at(*text, 0);
    bool is_whole = first == '"'                   ? take_string(text)
                    : first == '{' || first == '[' ? take_nested(text)
                                                   : slice_take_while(text, is_in_number).size ||
                                                         slice_take(text, "true") || slice_take(text, "false");
    struct slice value = slice_between(start, is_whole ? text->data : start);
    slice_take_while(text, is_space);
    return value;
}

__attribute__((flatten)) size_t json_plain_members(struct slice text, const struct slice *keys, size_t count,
                                                   struct slice *values)
{
    struct slice rest = text;
    memset(values, 0, count * sizeof *values);
    if (!slice_take(&rest, "{"))
        return 0;
    do {
        struct slice key = take_value(&rest), value;
        if (!json_plain_text(&key) || !slice_take(&rest, ":") || !(value = take_value(&rest)).size)
            return 0;
        for (size_t i = 0; i < count; i++)
            if (slice_at(key, 0) == keys[i].data[0] && slice_equal(key, keys[i]))
                values[i] = value;
    } while (slice_take(&rest, ","));
    return slice_take(&rest, "}") ? text.size - rest.size : 0;
}

static bool is_unescaped(char c)
{
    return c != '\\';
}

bool json_plain_text(struct slice *value)
{
    return slice_take(value, "\"") && slice_drop_suffix(value, "\"") && slice_all(*value, is_unescaped);
}

bool json_plain_thousandths(struct slice value, int64_t *result)
{
    enum { MOST_DIGITS = 16 }; /* microseconds since 1970 */
    struct slice whole = slice_take_while(&value, is_digit);
    if (!whole.size || whole.size > MOST_DIGITS || (whole.size == MOST_DIGITS && whole.data[0] == '9') ||
        (value.size && !(slice_take(&value, ".") && value.size <= 3 && slice_all(value, is_digit))))
        return false;
    *result = 0;
    for (size_t i = 0; i < whole.size; i++)
        *result = *result * 10 + (whole.data[i] - '0');
    for (size_t i = 0; i < 3; i++)
        *result = *result * 10 + (i < value.size ? value.data[i] - '0' : 0);
    return true;
}
