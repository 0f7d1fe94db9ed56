/* V8's sampled profile: a table of nodes, and the node and time of each sample. Nodes may come in any order. */
#pragma once

#include "collapse/sink.h"

#define V8_NO_ID INT64_MIN

struct v8_node {
    int64_t id;
    uint64_t hits; /* used only where there are no samples */
    frame_id name; /* NO_NAME for the root */
};

struct v8_call {
    int64_t caller, callee;
};

/* All zeros is none. */
struct v8_profile {
    VEC(struct v8_node) nodes;
    VEC(struct v8_call) calls;
    VEC(int64_t) samples;   /* ids of nodes */
    VEC(int64_t) times_ns;  /* where `has_deltas`, each counts from the one before, and the first from `start_ns` */
    VEC(thread_id) threads; /* of each sample; empty if all are of the sink's thread */
    int64_t start_ns;
    bool has_deltas, has_start;
};

/* Adds a later part of the same profile. */
void v8_append(struct v8_profile *profile, const struct v8_profile *part);

/* Whether its samples will weigh microseconds, and not 1 each. */
bool v8_is_timed(const struct v8_profile *profile, const struct sink *sink);

/* Tells the sink of the earliest and the latest sample. */
void v8_cover_time(const struct v8_profile *profile, struct sink *sink);

/* Emits on top of the sink's stack. A node that is missing is `[unknown]`. */
void v8_emit(const struct v8_profile *profile, struct sink *sink);

/* Empties the profile, and keeps its memory for the next. */
void v8_clear(struct v8_profile *profile);
void v8_free(struct v8_profile *profile);
