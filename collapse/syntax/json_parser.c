#include "collapse/syntax/json_parser.h"

#include <yajl/yajl_parse.h>

enum { KEY_SLOT_BITS = 8, KEY_SLOTS = 1 << KEY_SLOT_BITS };

/* The rules that lead on from one place. */
struct ways {
    bool has_members, has_elements;
    uint8_t any_member, element;
};

/* The values of `container` and `next` to restore when an array or object closes. */
struct level {
    uint8_t container, next;
};

struct json_parser {
    struct json_grammar grammar;
    void *state;
    yajl_handle yajl;
    yajl_callbacks callbacks; /* yajl refers to these, and does not copy them */

    VEC(struct level) open; /* one for each array or object that is open */
    unsigned container;     /* the place of the innermost of those */
    unsigned next;          /* the place of the value to come */
    bool is_array[2];       /* for the two outermost of those */
    enum json_status status;
    bool has_advanced, met_next_document;
    size_t backlog;
    struct buffer cause, key;

    struct ways ways[JSON_MOST_PLACES];
    struct key_slot {
        struct slice key;
        uint64_t ends;
        uint32_t parent, place;
    } slots[KEY_SLOTS];
};

/* Packs a key's first and last bytes into one number. Two keys of up to eight bytes are equal if their sizes and these
 * numbers are, so most keys need no further comparison. */
static inline uint64_t ends_of(struct slice key)
{
    const uint8_t *bytes = (const uint8_t *)key.data;
    uint32_t first, last;
    if (key.size < sizeof first)
        return (uint64_t)bytes[0] << 16 | (uint64_t)bytes[key.size / 2] << 8 | bytes[key.size - 1];
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + key.size - sizeof last, sizeof last);
    return (uint64_t)first << 32 | last;
}

/* Looks a key up in the hash table of rules. Returns the slot with the same parent, size and ends, or else a free slot,
 * whose place is JSON_IGNORED. The key must not be empty, and no two rules may agree in all three. */
static inline struct key_slot *slot_of(struct json_parser *parser, size_t parent, struct slice key)
{
    uint64_t ends = ends_of(key);
    for (size_t at = (ends + parent) * 0x9E3779B97F4A7C15 >> (64 - KEY_SLOT_BITS);; at = (at + 1) % KEY_SLOTS) {
        struct key_slot *slot = &parser->slots[at];
        if ((slot->ends == ends && slot->key.size == key.size && slot->parent == parent) || !slot->key.size)
            return slot;
    }
}

static void add_rules(struct json_parser *parser, const struct json_rule *rule)
{
    for (; rule && rule->key; rule++) {
        struct ways *ways = &parser->ways[rule->parent];
        struct slice key = slice_of(rule->key);
        if (slice_is(key, JSON_ELEMENT)) {
            ways->has_elements = true;
            ways->element = (uint8_t)rule->place;
            continue;
        }
        ways->has_members = true;
        if (slice_is(key, JSON_ANY_KEY))
            ways->any_member = (uint8_t)rule->place;
        else
            *slot_of(parser, rule->parent, key) =
                (struct key_slot){key, ends_of(key), (uint32_t)rule->parent, (uint32_t)rule->place};
    }
}

/* Handles a number, and through the callbacks below any other scalar. yajl goes on while callbacks return true. */
static int on_text(void *context, const char *text, size_t size)
{
    struct json_parser *parser = context;
    parser->has_advanced = true;
    if (parser->next == JSON_IGNORED)
        return true;
    parser->grammar.value(parser->state, parser->next, (struct slice){text, size});
    return parser->status == JSON_WANTS_MORE;
}

static int on_string(void *context, const unsigned char *text, size_t size)
{
    return on_text(context, (const char *)text, size);
}

static int on_null(void *context)
{
    return on_text(context, "", 0);
}

static int on_boolean(void *context, int value)
{
    return on_null(context);
}

/* These two rare cases are not inlined, so that on_key() has no registers to save in the common case. */
__attribute__((noinline)) static int on_any_key(struct json_parser *parser, struct slice key)
{
    buffer_set(&parser->key, key);
    return true;
}

__attribute__((noinline)) static int on_long_key(struct json_parser *parser, const struct key_slot *slot,
                                                 struct slice key)
{
    parser->next = slice_equal(slot->key, key) ? slot->place : JSON_IGNORED;
    return true;
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
    struct json_parser *parser = context;
    struct slice key = {(const char *)text, size};
    parser->next = parser->ways[parser->container].any_member;
    if (parser->next != JSON_IGNORED)
        return on_any_key(parser, key);
    if (parser->container == JSON_IGNORED || !size)
        return true;
    const struct key_slot *slot = slot_of(parser, parser->container, key);
    if (size > sizeof slot->ends)
        return on_long_key(parser, slot, key);
    parser->next = slot->place;
    return true;
}

static bool is_in_open_list(const struct json_parser *parser)
{
    return parser->grammar.allows_open_lists && parser->open.count == 1 && parser->is_array[0];
}

static inline int enter(struct json_parser *parser, bool is_array)
{
    unsigned place = parser->next;
    if (!(is_array ? parser->ways[place].has_elements : parser->ways[place].has_members)) {
        on_null(parser);
        place = JSON_IGNORED;
    } else if (parser->grammar.open) {
        parser->grammar.open(parser->state, place);
    }
    if (parser->open.count < COUNT_OF(parser->is_array))
        parser->is_array[parser->open.count] = is_array;
    if (parser->open.count == parser->grammar.most_depth)
        json_parser_stop(parser, "the JSON is nested past the limit of 200,100 levels");
    VEC_NEXT(parser->open) = (struct level){(uint8_t)parser->container, (uint8_t)parser->next};
    parser->container = place;
    parser->next = parser->ways[place].element;
    return parser->status == JSON_WANTS_MORE;
}

static int on_object(void *context)
{
    return enter(context, false);
}

static int on_array(void *context)
{
    struct json_parser *parser = context;
    if (!is_in_open_list(parser))
        return enter(parser, true);
    parser->met_next_document = true;
    parser->status = JSON_COMPLETE;
    return false;
}

static int on_close(void *context)
{
    struct json_parser *parser = context;
    parser->has_advanced = true;
    if (parser->container != JSON_IGNORED && parser->grammar.close)
        parser->grammar.close(parser->state, parser->container);
    struct level outer = parser->open.items[--parser->open.count];
    parser->container = outer.container;
    parser->next = outer.next;
    if (!parser->open.count && parser->status == JSON_WANTS_MORE)
        parser->status = JSON_COMPLETE;
    return parser->status == JSON_WANTS_MORE;
}

/* yajl does not check for a failed allocation. */
static void *reallocate(void *context, void *memory, size_t size)
{
    memory = realloc(memory, MAX(size, 1));
    if (!memory)
        out_of_memory();
    return memory;
}

static void *allocate(void *context, size_t size)
{
    return reallocate(context, NULL, size);
}

static void release(void *context, void *memory)
{
    free(memory);
}

/* Starts yajl anew, as if it had just read `opening`. */
static void restart(struct json_parser *parser, const char *opening)
{
    if (parser->yajl)
        yajl_free(parser->yajl);
    parser->callbacks = (yajl_callbacks){0};
    parser->yajl = yajl_alloc(&parser->callbacks, &(yajl_alloc_funcs){allocate, reallocate, release}, parser);
    /* As in every other format, a name may be any bytes. Each output deals with invalid UTF-8 in its own way. */
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
    yajl_parse(parser->yajl, (const unsigned char *)opening, strlen(opening));
    parser->callbacks = (yajl_callbacks){
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_text,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
}

struct json_parser *json_parser_new(const struct json_grammar *grammar, void *state)
{
    struct json_parser *parser = NEW(struct json_parser);
    parser->grammar = *grammar;
    parser->state = state;
    if (!grammar->most_depth)
        parser->grammar.most_depth = JSON_MOST_DEPTH;
    add_rules(parser, grammar->rules);
    add_rules(parser, grammar->more_rules);
    return parser;
}

void json_parser_free(struct json_parser *parser)
{
    if (!parser)
        return;
    if (parser->yajl)
        yajl_free(parser->yajl);
    free(parser->open.items);
    buffer_free(&parser->cause);
    buffer_free(&parser->key);
    free(parser);
}

void json_parser_begin(struct json_parser *parser)
{
    parser->open.count = parser->backlog = 0;
    parser->container = JSON_IGNORED;
    parser->next = JSON_TOP;
    parser->status = JSON_WANTS_MORE;
    parser->met_next_document = false;
    restart(parser, "");
}

/* Handles a syntax error that yajl found at the byte `last`. If that is a `]` after a trailing comma which the grammar
 * allows, this restarts yajl so that it can read the `]` again, and returns true. Otherwise it stops the parser. */
static bool recover(struct json_parser *parser, char last)
{
    unsigned char *message = yajl_get_error(parser->yajl, 0, NULL, 0);
    struct slice lines = slice_of((const char *)message), cause = slice_take_line(&lines);
    size_t depth = parser->open.count;
    bool is_last_comma = parser->grammar.allows_open_lists && last == ']' && slice_holds(cause, "unallowed token") &&
                         depth && depth <= COUNT_OF(parser->is_array) && parser->is_array[depth - 1];
    if (!is_last_comma) {
        json_parser_stop(parser, "this is not valid JSON: ");
        slice_cut(cause, "error: ", NULL, &cause);
        buffer_add(&parser->cause, cause);
    }
    yajl_free_error(parser->yajl, message);
    if (is_last_comma)
        restart(parser, depth == 1 ? "[" : "{\"\":[");
    return is_last_comma;
}

enum json_status json_parser_feed(struct json_parser *parser, struct slice *text)
{
    parser->has_advanced = false;
    parser->backlog += text->size;
    while (text->size && parser->status == JSON_WANTS_MORE) {
        yajl_status status = yajl_parse(parser->yajl, (const unsigned char *)text->data, text->size);
        size_t taken = status == yajl_status_ok ? text->size : yajl_get_bytes_consumed(parser->yajl);
        if (parser->met_next_document || (status == yajl_status_error && recover(parser, slice_at(*text, taken - 1))))
            taken--;
        *text = slice_from(*text, taken);
    }
    if (parser->has_advanced)
        parser->backlog = 0;
    return parser->status;
}

enum json_status json_parser_finish(struct json_parser *parser)
{
    if (is_in_open_list(parser))
        parser->status = JSON_COMPLETE;
    else
        json_parser_stop(parser, "the JSON is cut off");
    return parser->status;
}

void json_parser_stop(struct json_parser *parser, const char *cause)
{
    if (parser->status != JSON_STOPPED)
        buffer_set(&parser->cause, slice_of(cause));
    parser->status = JSON_STOPPED;
}

const char *json_parser_cause(struct json_parser *parser)
{
    return buffer_string(&parser->cause);
}

struct slice json_parser_key(const struct json_parser *parser)
{
    return buffer_slice(&parser->key);
}

size_t json_parser_backlog(const struct json_parser *parser)
{
    return parser->backlog;
}
