/* Streams a JSON document through yajl, and hands over only the values that a reader has asked for.
 *
 * The reader numbers the places that it cares about, and gives rules that lead to them from JSON_TOP. For
 * `{"frames":[{"name":"a"}]}` they are {JSON_TOP, "frames", FRAMES}, {FRAMES, JSON_ELEMENT, FRAME} and
 * {FRAME, "name", NAME}. Everything else is checked and passed over. Nothing is allocated for a value.
 */
#pragma once

#include "core/buffer.h"
#include "profile/profile.h"

/* A reader numbers its places from JSON_FIRST_PLACE up, and must stay below JSON_MOST_PLACES. */
enum { JSON_IGNORED, JSON_TOP, JSON_FIRST_PLACE, JSON_MOST_PLACES = 64 };

/* A rule can have one of these as its key, to match each element of an array or each member of an object. */
#define JSON_ELEMENT "[]"
#define JSON_ANY_KEY "*"

/* Says that within the place `parent`, the value under `key` is at `place`. A list of rules ends with `{0}`. */
struct json_rule {
    size_t parent;
    const char *key;
    size_t place;
};

struct json_parser;

struct json_grammar {
    const struct json_rule *rules, *more_rules; /* the second list may be NULL */

    /* Receives each value that a rule leads to. `text` is that of a string or a number, and is valid only during the
     * call. It is empty for null, for a boolean, and for an array or object that no rule leads into. */
    void (*value)(void *state, unsigned place, struct slice text);

    /* Optional. Called at the brackets of an array or object that rules lead into. */
    void (*open)(void *state, unsigned place);
    void (*close)(void *state, unsigned place);

    size_t most_depth; /* the limit on nesting; 0 means JSON_MOST_DEPTH */

    /* Accepts a list that a program was still appending to, such as `[{...},{...},`. In the top two levels, a comma may
     * then follow an array's last element. An array at the top needs no closing bracket: it also ends where the input
     * does, or where another array begins. */
    bool allows_open_lists;
};

/* Room for the deepest stack, where each frame is an object in an array. */
enum { JSON_MOST_DEPTH = 2 * MAX_DEPTH + 100 };

enum json_status { JSON_WANTS_MORE, JSON_COMPLETE, JSON_STOPPED };

/* Makes a parser that passes `state` to the grammar's functions. The caller frees it with json_parser_free(). */
struct json_parser *json_parser_new(const struct json_grammar *grammar, void *state);
void json_parser_free(struct json_parser *parser);

/* Readies the parser for a document, which must be an array or an object. */
void json_parser_begin(struct json_parser *parser);

/* Parses `text`, and removes from its front the bytes that were used. Some are left only if the document is complete or
 * parsing has stopped. */
enum json_status json_parser_feed(struct json_parser *parser, struct slice *text);

/* Tells the parser that the input has ended. */
enum json_status json_parser_finish(struct json_parser *parser);

/* A grammar's function calls this to end parsing after the current value. The status becomes JSON_STOPPED. */
void json_parser_stop(struct json_parser *parser, const char *cause);

/* Returns the reason for JSON_STOPPED. The parser owns the string. */
const char *json_parser_cause(struct json_parser *parser);

/* Returns the key that JSON_ANY_KEY last matched. */
struct slice json_parser_key(const struct json_parser *parser);

/* Returns how many of the bytes fed so far belong to a value that is still unfinished, such as a long string. yajl
 * scans those again with each new piece. To keep the time linear, make the next piece at least that long. */
size_t json_parser_backlog(const struct json_parser *parser);
