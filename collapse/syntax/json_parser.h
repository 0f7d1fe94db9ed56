/* Streams a JSON document through yajl, and hands over only the values that a reader has asked for.
 *
 * The reader numbers the places that it cares about, and gives rules that lead to them from JSON_TOP. For
 * `{"frames":[{"name":"a"}]}` they are {JSON_TOP, "frames", FRAMES}, {FRAMES, JSON_ELEMENT, FRAME} and
 * {FRAME, "name", NAME}. Everything else is checked and passed over. Nothing is allocated for a value.
 */
#pragma once

#include "core/buffer.h"
#include "profile/profile.h"

/* Places are numbered from JSON_FIRST_PLACE, and are below JSON_MOST_PLACES. */
enum { JSON_IGNORED, JSON_TOP, JSON_FIRST_PLACE, JSON_MOST_PLACES = 64 };

/* In place of a key: each element of an array, or each member of an object. */
#define JSON_ELEMENT "[]"
#define JSON_ANY_KEY "*"

/* A list of rules ends with one that has no key. */
struct json_rule {
    size_t parent;
    const char *key;
    size_t place;
};

struct json_parser;

struct json_grammar {
    const struct json_rule *rules, *more_rules; /* the second list may be NULL */

    /* Takes the text of a string or a number, which lasts for the call. Any other value has no text; that includes an
     * array or object at a place from which no rule leads into one. */
    void (*value)(void *state, unsigned place, struct slice text);

    /* Optional. Called at the brackets of an array or object that rules lead into. */
    void (*open)(void *state, unsigned place);
    void (*close)(void *state, unsigned place);

    size_t most_depth; /* 0 for JSON_MOST_DEPTH */

    /* For a list that a program keeps appending to. In the top two levels, a comma may follow an array's last element.
     * An array at the top need not be closed: the input's end, or another array, ends it. */
    bool allows_open_lists;
};

/* Room for the deepest stack, where each frame is an object in an array. */
enum { JSON_MOST_DEPTH = 2 * MAX_DEPTH + 100 };

enum json_status { JSON_WANTS_MORE, JSON_COMPLETE, JSON_STOPPED };

/* `state` is passed to the grammar's functions. */
struct json_parser *json_parser_new(const struct json_grammar *grammar, void *state);
void json_parser_free(struct json_parser *parser);

/* Readies the parser for a document, which must be an array or an object. */
void json_parser_begin(struct json_parser *parser);

/* Takes bytes from the front of `text`: all of them, unless the document is complete or parsing stops. */
enum json_status json_parser_feed(struct json_parser *parser, struct slice *text);

/* Tells the parser that the input has ended. */
enum json_status json_parser_finish(struct json_parser *parser);

/* For the grammar's functions: parsing ends after this value, with JSON_STOPPED. */
void json_parser_stop(struct json_parser *parser, const char *cause);
const char *json_parser_cause(struct json_parser *parser);

/* The key that JSON_ANY_KEY last matched. */
struct slice json_parser_key(const struct json_parser *parser);

/* How many of the last bytes are of one unfinished value. yajl scans those anew with each piece, so feed it at least
 * as many again. */
size_t json_parser_backlog(const struct json_parser *parser);
