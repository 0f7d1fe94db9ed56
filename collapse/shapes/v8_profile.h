/* V8's sampled profile: a table of nodes, and the node and time of each sample. */
#pragma once

#include "collapse/shapes/json_reader.h"

/* All zeros is none. */
struct v8_profile {
    struct map places; /* by id, from 1 */
    VEC(struct v8_node {
        uint64_t hits;
        uint32_t parent; /* a place, or 0 */
        name_id name;    /* NO_NAME for the root */
        bool is_defined;
    })
    nodes;
    VEC(uint32_t) samples; /* places */
    VEC(int64_t) times_ns;
    int64_t start_ns; /* of the first sample's interval, where `has_start` */
    bool has_start;
};

/* `parent` is -1 if it is not known from here. */
void v8_define_node(struct v8_profile *profile, int64_t id, int64_t parent, name_id name);

/* A node as V8 writes it, with any that are nested in it. */
void v8_add_node(struct v8_profile *profile, struct sink *sink, const json_t *node);

void v8_add_sample(struct v8_profile *profile, const json_t *id);

/* In microseconds: since the sample before, or absolute. */
void v8_add_delta(struct v8_profile *profile, const json_t *delta);
void v8_add_time(struct v8_profile *profile, const json_t *time);

/* Whether its samples will weigh microseconds, and not 1 each. */
bool v8_is_timed(const struct v8_profile *profile, const struct sink *sink);

/* Emits on top of the sink's stack. */
void v8_emit(const struct v8_profile *profile, struct sink *sink);

void v8_free(struct v8_profile *profile);
