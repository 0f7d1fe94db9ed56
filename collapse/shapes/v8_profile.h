/* V8's sampled profile: a table of nodes, and the node and time of each sample. Nodes may come in any order. */
#pragma once

#include "collapse/sink.h"

#define V8_NO_ID INT64_MIN

struct v8_node {
    int64_t id;
    uint64_t hits; /* the node's weight, if the profile lists no samples */
    frame_id name; /* NO_NAME for the root */
};

struct v8_call {
    int64_t caller, callee;
};

/* All zeros is an empty profile. */
struct v8_profile {
    VEC(struct v8_node) nodes;
    VEC(struct v8_call) calls;
    VEC(int64_t) samples; /* the id of each sample's node */
    /* With `has_deltas`, each time counts from the one before, and the first from `start_ns`. */
    VEC(int64_t) times_ns;
    VEC(thread_id) threads; /* each sample's thread; empty if all belong to the sink's current thread */
    int64_t start_ns;
    bool has_deltas, has_start;
};

/* Adds a later part of the same profile. */
void v8_append(struct v8_profile *profile, const struct v8_profile *part);

/* Whether the samples will be weighed in microseconds. Otherwise each weighs 1. */
bool v8_is_timed(const struct v8_profile *profile, const struct sink *sink);

/* Tells the sink of the earliest and the latest sample. */
void v8_cover_time(const struct v8_profile *profile, struct sink *sink);

/* Emits the profile's stacks on top of the frames that the sink already has. A node that is referred to but never
 * defined becomes `[unknown]`. */
void v8_emit(const struct v8_profile *profile, struct sink *sink);

/* Empties the profile, and keeps its memory for the next. */
void v8_clear(struct v8_profile *profile);
void v8_free(struct v8_profile *profile);
