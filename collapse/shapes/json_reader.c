#include "collapse/shapes/json_reader.h"

#include <inttypes.h>
#include <math.h>

static bool opens_json(struct slice line)
{
    line = slice_trim_left(line);
    if (slice_take(&line, "["))
        return !(line = slice_trim_left(line)).size || is_one_of(line.data[0], "{]");
    return slice_take(&line, "{") && (!(line = slice_trim_left(line)).size || line.data[0] == '"');
}

struct slice json_start(const struct head *head)
{
    enum { LONGEST_BANNER = 1000 };
    struct slice start = probe_find(&(struct head){.text = head->bytes}, opens_json);
    return start.size && start.data - head->bytes.data < LONGEST_BANNER ? slice_trim_left(start) : SLICE("");
}

void json_fail(struct json_reader *reader, const char *cause)
{
    sink_fail(reader->sink, "offset %" PRIu64 ": %s", reader->offset, cause);
}

void json_advance(struct json_reader *reader, size_t size)
{
    source_skip(reader->sink->source, size);
    reader->offset += size;
}

void json_begin(struct json_reader *reader)
{
    struct slice bytes = source_peek(reader->sink->source, 64 << 10), start = json_start(&(struct head){bytes});
    if (start.size)
        json_advance(reader, (size_t)(start.data - bytes.data));
    else
        json_fail(reader, "this is no JSON");
}

/* The next byte that is not white space, or 0 at the end. */
static char next_byte(struct json_reader *reader)
{
    while (!reader->sink->failed) {
        struct slice rest = source_peek(reader->sink->source, 1);
        size_t spaces = slice_take_while(&rest, is_space).size;
        json_advance(reader, spaces);
        if (rest.size || !spaces)
            return slice_at(rest, 0);
    }
    return 0;
}

static bool take(struct json_reader *reader, char byte)
{
    bool is_there = next_byte(reader) == byte;
    json_advance(reader, is_there);
    return is_there;
}

void json_end(struct json_reader *reader)
{
    if (next_byte(reader))
        json_fail(reader, "more follows the end of the JSON");
    json_decref(reader->value);
    json_decref(reader->key);
}

bool json_enter(struct json_reader *reader, char bracket)
{
    return reader->is_first = take(reader, bracket);
}

static bool has_next(struct json_reader *reader, char closing)
{
    bool is_separated = reader->is_first || take(reader, ',');
    reader->is_first = false;
    if (take(reader, closing))
        return false;
    char next = next_byte(reader);
    if (next ? !is_separated : !reader->may_end_early)
        json_fail(reader, next ? "expected a comma" : "the JSON is cut off");
    return next && is_separated;
}

bool json_next_element(struct json_reader *reader)
{
    return has_next(reader, ']');
}

struct slice json_ahead(struct json_reader *reader)
{
    next_byte(reader);
    return source_peek(reader->sink->source, 4 << 10);
}

/* Long arrays hold little else, and jansson takes long to start on each. */
static bool read_small_integer(struct json_reader *reader)
{
    struct slice rest = json_ahead(reader), digits = slice_take_while(&rest, is_digit);
    uint64_t number;
    if (digits.size > 18 || !is_one_of(slice_at(rest, 0), ",]") || !slice_to_u64(digits, &number))
        return false;
    json_advance(reader, digits.size);
    return json_integer_set(reader->value, (json_int_t)number) == 0;
}

json_t *json_read(struct json_reader *reader)
{
    if (json_is_integer(reader->value) && reader->value != reader->key && !reader->sink->failed &&
        read_small_integer(reader))
        return reader->value;
    json_decref(reader->value);
    reader->value = NULL;
    size_t flags = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL;
    for (size_t wanted = 16 << 10; !reader->sink->failed;) {
        struct slice window = source_peek(reader->sink->source, wanted);
        json_error_t error;
        if ((reader->value = json_loadb(window.data, window.size, flags, &error))) {
            json_advance(reader, (size_t)error.position);
            break;
        }
        /* An error near the end of the window may only be that end. */
        bool needs_more = (size_t)error.position + 8 > window.size && window.size >= wanted;
        if (json_error_code(&error) == json_error_out_of_memory)
            out_of_memory();
        if (json_error_code(&error) == json_error_numeric_overflow && !(flags & JSON_DECODE_INT_AS_REAL)) {
            flags |= JSON_DECODE_INT_AS_REAL;
        } else if (needs_more && window.size <= MAX_RECORD_SIZE) {
            wanted = MIN(window.size * 4, (size_t)MAX_RECORD_SIZE + 1);
        } else {
            reader->offset += (size_t)error.position;
            json_fail(reader, needs_more ? "a JSON value is longer than the limit of 64 MiB" : error.text);
        }
    }
    return reader->value;
}

static struct slice text_of(const json_t *value)
{
    return json_is_string(value) ? (struct slice){json_string_value(value), json_string_length(value)} : SLICE("");
}

bool json_next_member(struct json_reader *reader, struct slice *key)
{
    if (!has_next(reader, '}'))
        return false;
    json_decref(reader->key);
    reader->key = json_incref(json_read(reader));
    *key = text_of(reader->key);
    if (!json_is_string(reader->key) || !take(reader, ':'))
        json_fail(reader, "expected a key and a colon");
    return !reader->sink->failed;
}

void json_skip(struct json_reader *reader)
{
    struct slice key;
    bool is_array = json_enter(reader, '[');
    if (!is_array && !json_enter(reader, '{'))
        json_read(reader);
    else
        while (is_array ? json_next_element(reader) : json_next_member(reader, &key))
            json_read(reader);
}

json_t *json_first(struct json_reader *reader)
{
    if (json_enter(reader, '['))
        return json_next_element(reader) ? json_read(reader) : NULL;
    json_skip(reader);
    return NULL;
}

struct slice json_text(const json_t *object, const char *key)
{
    return text_of(json_object_get(object, key));
}

bool json_scaled(const json_t *value, int64_t scale, int64_t *result)
{
    if (json_is_integer(value))
        return !__builtin_mul_overflow(json_integer_value(value), scale, result);
    char *end = NULL;
    double number = json_is_string(value) ? strtod(json_string_value(value), &end) : json_real_value(value), whole;
    if (json_is_string(value) ? end == json_string_value(value) || *end : !json_is_real(value))
        return false;
    /* Apart, since a time stamp in nanoseconds has more digits than a double. */
    double fraction = modf(number, &whole);
    return fabs(whole) < 9e18 && !__builtin_mul_overflow((int64_t)whole, scale, result) &&
           !__builtin_add_overflow(*result, llround(fraction * (double)scale), result);
}

int64_t json_whole(const json_t *object, const char *key, int64_t otherwise)
{
    int64_t number;
    return json_scaled(json_object_get(object, key), 1, &number) ? number : otherwise;
}
