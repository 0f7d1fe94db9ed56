#include "flamegraph/name_attributes.h"

#include "flamegraph/table_file.h"

#include <strings.h>

enum { MAX_ATTRIBUTES = 64 };

struct reading {
    struct name_attributes *attributes;
    attribute_list *list;
    const char *path;
    struct diag *diag;
};

const struct slice *attribute_value(const attribute_list *list, struct slice key)
{
    VEC_EACH(attribute, *list)
        if (slice_equal(attribute->key, key))
            return &attribute->value;
    return NULL;
}

static bool is_key_byte(char c)
{
    return (c >= 'a' && c <= 'z') || is_digit(c) || c == '-';
}

static bool is_not_url_delimiter(char c)
{
    return !is_one_of(c, ":/?#");
}

static bool is_plain_link(struct slice url)
{
    static const char *const schemes[] = {"http", "https", "mailto", "file"};
    struct slice scheme = slice_take_while(&url, is_not_url_delimiter);
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (scheme.size == strlen(schemes[i]) && strncasecmp(scheme.data, schemes[i], scheme.size) == 0)
            return true;
    return !slice_starts(url, ":");
}

/* Whether a value calls any function but a colour's. A style can fetch through url() and others, and can hide their
 * names with escapes, so only the harmless ones are recognised. */
static bool may_fetch(struct slice value)
{
    for (struct slice before, rest = value; slice_cut(rest, "(", &before, &rest);)
        if (!slice_ends(before, "rgb") && !slice_ends(before, "rgba") && !slice_ends(before, "hsl"))
            return true;
    return false;
}

static bool is_harmless(struct slice key, struct slice value)
{
    if (slice_is(key, "href"))
        return is_plain_link(value);
    if (!slice_all(key, is_key_byte) || !is_letter(key.data[0]) || slice_starts(key, "on") ||
        slice_starts(key, "xml") || slice_is(key, "ping"))
        return false;
    return slice_is(key, "title") || slice_starts(key, "data-") || slice_starts(key, "aria-") || !may_fetch(value);
}

static void add(struct reading *reading, struct slice key, struct slice value)
{
    if (slice_is(key, "xlink:href"))
        key = SLICE("href");
    if (!is_harmless(key, value)) {
        diag_note(reading->diag, "%s: left out '%.*s', which is no plain attribute or could run or fetch something",
                  reading->path, SLICE_ARG(key));
    } else if (!attribute_value(reading->list, key) && reading->list->count < MAX_ATTRIBUTES) {
        struct arena *texts = &reading->attributes->texts;
        VEC_NEXT(*reading->list) = (struct attribute){arena_copy(texts, key), arena_copy(texts, value)};
    }
}

/* Adds the attributes of a `g_extra` or `a_extra` value, which looks like `a="1" b='2' c=3`. */
static void add_extras(struct reading *reading, struct slice text)
{
    while ((text = slice_trim_left(text)).size) {
        struct slice key = slice_trim(slice_take_until(&text, '='));
        text = slice_trim_left(text);
        char quote = slice_at(text, 0);
        if (is_one_of(quote, "\"'"))
            text = slice_from(text, 1);
        add(reading, key, is_one_of(quote, "\"'") ? slice_take_until(&text, quote) : slice_take_word(&text));
    }
}

static const char *read_line(void *context, struct slice line)
{
    struct reading *reading = context;
    struct name_attributes *attributes = reading->attributes;
    struct slice name;
    if (!slice_cut(line, "\t", &name, &line))
        return "a name, a tab and KEY=VALUE";
    name_id id = names_intern(attributes->names, name);
    VEC_EXTEND(attributes->lists, id + 1);
    reading->list = &attributes->lists.items[id];
    reading->list->count = 0;
    while (line.size) {
        struct slice value = slice_take_until(&line, '\t'), key = slice_take_until(&value, '=');
        if (slice_is(key, "g_extra") || slice_is(key, "a_extra"))
            add_extras(reading, value);
        else if (key.size)
            add(reading, key, value);
    }
    return NULL;
}

bool name_attributes_read(struct name_attributes *attributes, const char *path, struct diag *diag)
{
    *attributes = (struct name_attributes){.names = names_new()};
    return table_file_read(path, read_line, &(struct reading){attributes, NULL, path, diag}, diag);
}

void name_attributes_free(struct name_attributes *attributes)
{
    VEC_EACH(list, attributes->lists)
        free(list->items);
    free(attributes->lists.items);
    names_free(attributes->names);
    arena_free(&attributes->texts);
}

const attribute_list *name_attributes_of(const struct name_attributes *attributes, struct slice name)
{
    name_id id = attributes->names ? names_find(attributes->names, name) : NO_NAME;
    return id ? &attributes->lists.items[id] : NULL;
}
