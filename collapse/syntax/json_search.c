#include "collapse/syntax/json_search.h"
#include "collapse/io/source.h"

#include "collapse/syntax/json_parser.h"

/* A key alone proves nothing, since a log may hold {"nodes":3}. So the rules also look at the shape of its value. */
enum {
    NODES = JSON_FIRST_PLACE,
    NODE,
    EVENT,
    SHARED,
    PROFILES,
    PROFILE,
    V8_LIST,
    V8_FRAME,
    V8_FUNCTION,
    TRACE_LIST,
    TRACE_FRAMES,
    TRACE_PHASE,
    SPEEDSCOPE_LIST,
    SPEEDSCOPE_SCHEMA,
    SPEEDSCOPE_TYPE,
};

static const struct json_rule rules[] = {
    {JSON_TOP, "nodes", NODES},
    {NODES, JSON_ELEMENT, NODE},
    {JSON_TOP, "head", NODE},
    {NODE, "callFrame", V8_FRAME},
    {V8_FRAME, JSON_ANY_KEY, JSON_IGNORED},
    {NODE, "functionName", V8_FUNCTION},
    {NODE, "callUID", V8_FUNCTION},
    {JSON_TOP, "timeDeltas", V8_LIST},
    {V8_LIST, JSON_ELEMENT, JSON_IGNORED},

    {JSON_TOP, "traceEvents", TRACE_LIST},
    {TRACE_LIST, JSON_ELEMENT, JSON_IGNORED},
    {JSON_TOP, "stackFrames", TRACE_FRAMES},
    {TRACE_FRAMES, JSON_ANY_KEY, JSON_IGNORED},
    {JSON_TOP, JSON_ELEMENT, EVENT},
    {EVENT, "ph", TRACE_PHASE},

    {JSON_TOP, "$schema", SPEEDSCOPE_SCHEMA},
    {JSON_TOP, "shared", SHARED},
    {SHARED, "frames", SPEEDSCOPE_LIST},
    {JSON_TOP, "profiles", PROFILES},
    {PROFILES, JSON_ELEMENT, PROFILE},
    {PROFILE, "type", SPEEDSCOPE_TYPE},
    {PROFILE, "weights", SPEEDSCOPE_LIST},
    {SPEEDSCOPE_LIST, JSON_ELEMENT, JSON_IGNORED},
    {0},
};

struct judge {
    struct json_parser *parser;
    enum json_kind kind;
};

static void decide(struct judge *judge, enum json_kind kind)
{
    judge->kind = kind;
    json_parser_stop(judge->parser, "");
}

static void judge_value(void *state, unsigned place, struct slice text)
{
    if (place == V8_FUNCTION)
        decide(state, JSON_CPUPROFILE);
    else if (place == TRACE_PHASE && text.size == 1 && !is_digit(text.data[0]))
        decide(state, JSON_TRACE);
    else if ((place == SPEEDSCOPE_SCHEMA && slice_holds(text, "speedscope")) ||
             (place == SPEEDSCOPE_TYPE && (slice_is(text, "sampled") || slice_is(text, "evented"))))
        decide(state, JSON_SPEEDSCOPE);
}

static void judge_bracket(void *state, unsigned place)
{
    if (place == V8_LIST || place == V8_FRAME)
        decide(state, JSON_CPUPROFILE);
    else if (place == TRACE_LIST || place == TRACE_FRAMES)
        decide(state, JSON_TRACE);
    else if (place == SPEEDSCOPE_LIST)
        decide(state, JSON_SPEEDSCOPE);
}

/* In broken JSON, every line that opens a bracket is tried as the start of a profile. The low limit on depth bounds how
 * many of those tries can read the same byte. */
static const struct json_grammar grammar = {rules, .value = judge_value, .open = judge_bracket, .most_depth = 64};

/* A quick test, so that lines such as `[INFO] ready` need not be parsed. */
static bool may_open_profile(struct slice line)
{
    char bracket = slice_at(line, 0);
    if (bracket != '[' && bracket != '{')
        return false;
    line = slice_trim_left(slice_from(line, 1));
    return !line.size || line.data[0] == (bracket == '[' ? '{' : '"');
}

/* Members that give away a piece of a profile: a key, and how its value starts. */
static const struct sign {
    const char *key, *value;
    enum json_kind kind;
} signs[] = {
    {"\"callFrame\"", "{", JSON_CPUPROFILE},
    {"\"functionName\"", "\"(root)\"", JSON_CPUPROFILE},
    {"\"timeDeltas\"", "[", JSON_CPUPROFILE},
    {"\"traceEvents\"", "[", JSON_TRACE},
    {"\"ph\"", "\"", JSON_TRACE},
    {"\"type\"", "\"sampled\"", JSON_SPEEDSCOPE},
    {"\"type\"", "\"evented\"", JSON_SPEEDSCOPE},
};

static bool has_sign(struct slice line, const struct sign *sign)
{
    while (slice_cut(line, sign->key, NULL, &line)) {
        struct slice rest = slice_trim_left(line);
        if (slice_take(&rest, ":") && slice_starts(slice_trim_left(rest), sign->value))
            return true;
    }
    return false;
}

enum json_kind json_kind_of_line(struct slice line)
{
    /* A trace may hold V8's profiles, so the signs are tried from the last to the first, which puts V8's last. */
    for (size_t i = slice_find_byte(line, '"') ? COUNT_OF(signs) : 0; i-- > 0;)
        if (has_sign(line, &signs[i]))
            return signs[i].kind;
    return JSON_NO_PROFILE;
}

/* Parses until the kind of profile is known, the document ends, or the text turns out not to be JSON. */
static enum json_status try_document(struct judge *judge, struct slice *text)
{
    if (!judge->parser)
        judge->parser = json_parser_new(&grammar, judge);
    json_parser_begin(judge->parser);
    return json_parser_feed(judge->parser, text);
}

struct json_found json_search(struct slice text, bool is_whole, bool stops_at_fragments)
{
    struct json_found found = {0};
    struct judge judge = {0};
    for (struct slice rest = text; rest.size; found.passed = text.size - rest.size) {
        struct slice line = slice_take_line(&rest);
        slice_take(&line, UTF8_BYTE_ORDER_MARK); /* from a file that was appended */
        line = slice_trim_left(line);
        if (may_open_profile(line)) {
            struct slice after = slice_between(line.data, slice_end(text));
            enum json_status status = try_document(&judge, &after);
            found.kind = judge.kind;
            found.start = (size_t)(line.data - text.data);
            found.is_undecided = status == JSON_WANTS_MORE && !is_whole;
            if (found.kind || found.is_undecided)
                break;
            if (status == JSON_COMPLETE) {
                found.has_other_json = true;
                rest = after;
                line = slice_take_line(&rest);
            }
        }
        bool is_cut_off = !rest.size && !is_whole && slice_last(text) != '\n';
        found.is_at_fragment = !is_cut_off && stops_at_fragments && json_kind_of_line(line) != JSON_NO_PROFILE;
        if (is_cut_off || found.is_at_fragment)
            break;
    }
    json_parser_free(judge.parser);
    return found;
}
