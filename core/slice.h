/* A slice is a run of bytes that something else owns, with no NUL after it. A function with `take` in its name removes
 * what it matches from the front of the slice, and one with `drop` removes it from the end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct slice {
    const char *data;
    size_t size;
};

#define SLICE(literal) ((struct slice){"" literal, sizeof(literal) - 1})
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The arguments of a "%.*s" in a message, cut to a length that a reader can take in. */
#define SLICE_ARG(text) (int)((text).size < 200 ? (text).size : 200), (text).data

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Digits and letters come at random in an address, so a table beats comparisons, which are mispredicted. */
extern const bool hex_digits[256];

static inline bool is_hex(char c)
{
    return hex_digits[(unsigned char)c];
}

static inline bool is_word(char c)
{
    return is_digit(c) || is_letter(c) || c == '_';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_space(char c)
{
    return is_blank(c) || c == '\n';
}

static inline bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static inline struct slice slice_of(const char *text)
{
    return (struct slice){text, strlen(text)};
}

static inline struct slice slice_between(const char *start, const char *end)
{
    return (struct slice){start, (size_t)(end - start)};
}

static inline const char *slice_end(struct slice text)
{
    return text.size ? text.data + text.size : text.data; /* all zeros is a valid, empty slice */
}

/* The first `size` bytes, or all if there are fewer. */
static inline struct slice slice_first(struct slice text, size_t size)
{
    return (struct slice){text.data, size < text.size ? size : text.size};
}

/* All but the first `size` bytes. */
static inline struct slice slice_from(struct slice text, size_t size)
{
    return slice_between(slice_end(slice_first(text, size)), slice_end(text));
}

/* The byte at an index, or 0 outside the text. */
static inline char slice_at(struct slice text, size_t index)
{
    if (index >= text.size)
        return 0;
    return text.data[index];
}

static inline char slice_last(struct slice text)
{
    return slice_at(text, text.size - 1);
}

static inline bool slice_equal(struct slice a, struct slice b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool slice_is(struct slice text, const char *other)
{
    return slice_equal(text, slice_of(other));
}

static inline bool slice_starts(struct slice text, const char *prefix)
{
    return slice_is(slice_first(text, strlen(prefix)), prefix);
}

static inline bool slice_ends(struct slice text, const char *suffix)
{
    return text.size >= strlen(suffix) && slice_is(slice_from(text, text.size - strlen(suffix)), suffix);
}

static inline bool slice_take(struct slice *text, const char *prefix)
{
    if (!slice_starts(*text, prefix))
        return false;
    *text = slice_from(*text, strlen(prefix));
    return true;
}

static inline bool slice_drop_suffix(struct slice *text, const char *suffix)
{
    if (!slice_ends(*text, suffix))
        return false;
    text->size -= strlen(suffix);
    return true;
}

static inline struct slice slice_take_while(struct slice *text, bool (*matches)(char))
{
    size_t size = 0;
    while (size < text->size && matches(text->data[size]))
        size++;
    struct slice taken = {text->data, size};
    *text = slice_from(*text, size);
    return taken;
}

static inline struct slice slice_drop_while(struct slice *text, bool (*matches)(char))
{
    const char *end = slice_end(*text);
    size_t size = text->size;
    while (size && matches(text->data[size - 1]))
        size--;
    text->size = size;
    return slice_between(slice_end(*text), end);
}

/* Whether there is at least one byte, and all match. */
static inline bool slice_all(struct slice text, bool (*matches)(char))
{
    return slice_take_while(&text, matches).size && !text.size;
}

static inline struct slice slice_trim_left(struct slice text)
{
    slice_take_while(&text, is_blank);
    return text;
}

static inline struct slice slice_trim_right(struct slice text)
{
    slice_drop_while(&text, is_blank);
    return text;
}

static inline struct slice slice_trim(struct slice text)
{
    return slice_trim_left(slice_trim_right(text));
}

static inline size_t slice_indent(struct slice text)
{
    return slice_take_while(&text, is_blank).size;
}

static inline bool is_not_blank(char c)
{
    return !is_blank(c);
}

/* Takes blanks, then the word after them. */
static inline struct slice slice_take_word(struct slice *text)
{
    *text = slice_trim_left(*text);
    return slice_take_while(text, is_not_blank);
}

/* Drops the last word and the blanks before it. */
static inline struct slice slice_drop_word(struct slice *text)
{
    struct slice word = slice_drop_while(text, is_not_blank);
    *text = slice_trim_right(*text);
    return word;
}

static inline const char *slice_find_byte(struct slice text, char byte)
{
    return text.size ? memchr(text.data, byte, text.size) : NULL;
}

/* Returns the text before the first separator, and takes both. If there is no separator, it takes all the text. */
static inline struct slice slice_take_until(struct slice *text, char separator)
{
    const char *found = slice_find_byte(*text, separator);
    struct slice taken = found ? slice_between(text->data, found) : *text;
    *text = slice_from(*text, taken.size + 1);
    return taken;
}

/* Takes a line, and gives it without its ending and trailing blanks. */
static inline struct slice slice_take_line(struct slice *text)
{
    return slice_trim_right(slice_take_until(text, '\n'));
}

/* These searches are inline so that the compiler knows the length of a needle. */
static inline const char *slice_find(struct slice text, const char *needle)
{
    for (const char *at; (at = slice_find_byte(text, needle[0])); text = slice_between(at + 1, slice_end(text)))
        if (slice_starts(slice_between(at, slice_end(text)), needle))
            return at;
    return NULL;
}

static inline const char *slice_find_last(struct slice text, const char *needle)
{
    for (size_t at = text.size; at--;)
        if (text.data[at] == needle[0] && slice_starts(slice_from(text, at), needle))
            return text.data + at;
    return NULL;
}

static inline bool slice_holds(struct slice text, const char *needle)
{
    return slice_find(text, needle) != NULL;
}

static inline bool slice_cut_at(struct slice text, const char *at, size_t size, struct slice *before,
                                struct slice *after)
{
    if (at && before)
        *before = slice_between(text.data, at);
    if (at && after)
        *after = slice_between(at + size, slice_end(text));
    return at != NULL;
}

/* These split the text around its first or its last separator. If there is none, they return false and write nothing.
 * `before` and `after` may be NULL. */
static inline bool slice_cut(struct slice text, const char *separator, struct slice *before, struct slice *after)
{
    return slice_cut_at(text, slice_find(text, separator), strlen(separator), before, after);
}

static inline bool slice_cut_last(struct slice text, const char *separator, struct slice *before, struct slice *after)
{
    return slice_cut_at(text, slice_find_last(text, separator), strlen(separator), before, after);
}

/* What follows the last slash or backslash. */
struct slice slice_basename(struct slice path);

/* Compares bytewise, like strcmp(). */
int slice_compare(struct slice a, struct slice b);

/* Returns how many bytes at the start are the same in both. */
size_t slice_common_prefix(struct slice a, struct slice b);

/* These read the whole text as a number. They return false if it is not one, or does not fit 64 bits. */
bool slice_to_u64(struct slice text, uint64_t *value);
bool slice_hex_to_u64(struct slice text, uint64_t *value);
