/* The call tree. Nodes are numbered in the order they were made, so a parent's number is below its children's. */
#pragma once

#include "core/names.h"
#include "core/weight.h"

typedef uint32_t node_id;

enum { ROOT };

/* An ordinary profile has only AFTER. */
enum column { AFTER, BEFORE, COLUMN_COUNT };

struct node {
    node_id parent;
    name_id name;
    uint32_t row; /* in `self`, or 0: most nodes have no weight of their own */
};

struct tree {
    VEC(struct node) nodes;
    VEC(weight_t) self[COLUMN_COUNT];
    weight_t total[COLUMN_COUNT];
    unsigned decimals; /* weights are in units of 10^-decimals */
    weight_t limit;    /* of a total */

    /* Children by parent and name. A child that directly follows its parent, as most do, is not in here. */
    node_id *branches;
    size_t branch_count, branch_slots;
    uint64_t seed;
};

struct tree *tree_new(void);
void tree_free(struct tree *tree);

/* Finds or makes the child. */
node_id tree_child(struct tree *tree, node_id parent, name_id name);

/* The same for a run of names, each below the one before. Writes their nodes to `path`. */
void tree_descend(struct tree *tree, node_id parent, const name_id *names, size_t count, node_id *path);

/* Makes a child even if the parent has one of that name. tree_child() may not find it. */
node_id tree_append(struct tree *tree, node_id parent, name_id name);

/* Adds self weight. False if the column's total would overflow. */
bool tree_add(struct tree *tree, node_id node, enum column column, struct decimal weight);

static inline weight_t tree_self(const struct tree *tree, node_id node, enum column column)
{
    uint32_t row = tree->nodes.items[node].row;
    return row < tree->self[column].count ? tree->self[column].items[row] : 0;
}

static inline bool tree_has_self(const struct tree *tree, node_id node)
{
    return tree->nodes.items[node].row != 0;
}

static inline struct decimal tree_decimal(const struct tree *tree, weight_t weight)
{
    return (struct decimal){weight, tree->decimals};
}

static inline bool tree_is_empty(const struct tree *tree)
{
    return !tree->total[AFTER] && !tree->total[BEFORE];
}

/* Adds a node's self weights, in every column, to a node of another tree. False on overflow. */
bool tree_add_self_of(struct tree *tree, node_id node, const struct tree *other, node_id other_node);
