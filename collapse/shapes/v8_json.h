/* Reads V8's profile from JSON, where it is a whole .cpuprofile or a part of a trace's event. */
#pragma once

#include "collapse/shapes/v8_profile.h"
#include "collapse/syntax/json_reader.h"

/* The places within a V8 profile. A format includes V8_PROFILE_RULES in its rules to reach them, and numbers its own
 * places from V8_PLACES_END. */
enum {
    V8_START = JSON_FIRST_PLACE,
    V8_NODES,
    V8_NODE,
    V8_ID,
    V8_PARENT,
    V8_HITS,
    V8_SELF_SIZE,
    V8_CHILDREN,
    V8_CALL_FRAME,
    V8_FUNCTION,
    V8_URL,
    V8_LINE,
    V8_SAMPLES,
    V8_SAMPLE,
    V8_DELTAS,
    V8_DELTA,
    V8_TIMES,
    V8_TIME,
    V8_PLACES_END,
};

/* The rules for the members of a profile whose object is at `place`. */
#define V8_PROFILE_RULES(place)                                                                                        \
    {place, "startTime", V8_START}, {place, "nodes", V8_NODES}, {place, "head", V8_NODE},                              \
        {place, "samples", V8_SAMPLES}, {place, "timeDeltas", V8_DELTAS},                                              \
    {                                                                                                                  \
        place, "timestamps", V8_TIMES                                                                                  \
    }

/* The rules for what lies within those members. Use them as the grammar's `more_rules`. */
extern const struct json_rule v8_rules[];

/* A node whose object has not closed yet. Old files nest a node's children in it. */
struct v8_open_node {
    int64_t id, parent, hits, line;
    size_t first_child, first_text; /* where this node's part of the reader's `children` and `texts` begins */
    struct v8_text {
        size_t start, size;
    } function, url;
    bool lines_from_zero;
};

/* Set the sink and the parser, and leave the rest zero. */
struct v8_reader {
    struct sink *sink;
    struct json_parser *parser;
    struct v8_profile profile;
    VEC(struct v8_open_node) open;
    VEC(int64_t) children;
    struct buffer texts;
    uint64_t node_count;
    bool has_sizes; /* it is a heap profile, and each node's `hits` are bytes */
};

/* The functions of a grammar, whose state is a struct v8_reader. They ignore places that are not V8's. */
void v8_read_value(void *state, unsigned place, struct slice text);
void v8_read_open(void *state, unsigned place);
void v8_read_close(void *state, unsigned place);

/* Returns an id as a number. Some traces use text for ids, and each such text is given a number of its own. Returns
 * V8_NO_ID if the text is empty. */
int64_t v8_read_id(struct sink *sink, struct slice text);

void v8_reader_free(struct v8_reader *reader);
