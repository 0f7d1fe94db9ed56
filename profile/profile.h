/* A call tree with its names and what is known about its weights. It owns all of them. */
#pragma once

#include "profile/tree.h"

enum { MAX_DEPTH = 100000 };

/* The frame of weight that has no other. */
#define NO_STACK "[no stack]"

/* A stretch of time that one thread spent in one stack. */
struct run {
    weight_t digits;
    node_id node;
    uint32_t thread; /* numbered as they first appear */
    unsigned decimals;
};

struct profile {
    struct names *names;
    struct tree *tree;
    name_id metric, unit; /* NO_NAME if not known */
    name_id caveat;       /* a sentence to show with the graph */
    bool differential;
    VEC(struct run) timeline; /* only if a flame chart was asked for */
    bool is_chart;            /* the tree was made from the timeline */
};

struct profile *profile_new(void);
void profile_free(struct profile *profile);

/* Adds a sentence to the caveat, unless it is there. */
void profile_add_caveat(struct profile *profile, const char *sentence);

static inline struct slice profile_text(const struct profile *profile, name_id name)
{
    return names_text(profile->names, name);
}

static inline struct slice profile_node_name(const struct profile *profile, node_id node)
{
    return profile_text(profile, profile->tree->nodes.items[node].name);
}
