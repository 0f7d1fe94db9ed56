/* Steps through the outer levels of a JSON input and has jansson parse what lies inside, one value at a time, so
 * that a huge array is never held. After a failure every loop ends. */
#pragma once

#include "collapse/format.h"

#include <jansson.h>

/* Set the sink, and leave the rest zero. */
struct json_reader {
    struct sink *sink;
    uint64_t offset;
    json_t *value, *key;
    bool is_first;      /* nothing has been read yet in the array or object that was just entered */
    bool may_end_early; /* the input may end between two elements of an array */
};

/* For probes: the head from its opening bracket on, or nothing. */
struct slice json_start(const struct head *head);

/* Passes over any banner. */
void json_begin(struct json_reader *reader);

/* Fails if anything but blanks follows, and frees the reader. */
void json_end(struct json_reader *reader);

/* Takes an opening `[` or `{` if that comes next. */
bool json_enter(struct json_reader *reader, char bracket);

/* Each is false once its closing bracket is taken. After true, the caller reads, enters or skips one value. */
bool json_next_element(struct json_reader *reader);
bool json_next_member(struct json_reader *reader, struct slice *key);

/* Lasts until the next value is read. NULL on failure, which jansson's getters accept. */
json_t *json_read(struct json_reader *reader);
void json_skip(struct json_reader *reader);

/* For a caller that reads the next value by itself: the bytes from its start on, and a step past it. */
struct slice json_ahead(struct json_reader *reader);
void json_advance(struct json_reader *reader, size_t size);

/* Reads the elements of an array in turn. Anything else is skipped. */
#define JSON_EACH(element, reader)                                                                                     \
    for (json_t *element = json_first(reader); element; element = json_next_element(reader) ? json_read(reader) : NULL)
json_t *json_first(struct json_reader *reader);

void json_fail(struct json_reader *reader, const char *cause);

/* Empty unless the member is a string. */
struct slice json_text(const json_t *object, const char *key);

/* A number, which may be in quotes, times `scale` and rounded. False if it is none, or is out of range. */
bool json_scaled(const json_t *value, int64_t scale, int64_t *result);

/* The member as a whole number, or `otherwise`. */
int64_t json_whole(const json_t *object, const char *key, int64_t otherwise);
