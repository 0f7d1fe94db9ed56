/* The call tree. Nodes are numbered in the order they were made, so a parent's number is below its children's. */
#pragma once

#include "core/weight.h"
#include "profile/frames.h"

typedef uint32_t node_id;

enum { ROOT };

/* Each metric has two columns of weights. An ordinary profile fills only AFTER. The first metric is the one that is
 * shown, so these are also the numbers of its columns. */
enum side { AFTER, BEFORE, SIDE_COUNT };

static inline size_t column_of(size_t metric, enum side side)
{
    return metric * SIDE_COUNT + side;
}

struct node {
    node_id parent;
    frame_id frame;
    uint32_t row; /* where its self weight is in each column; 0 if it has none, as most nodes do */
};

struct column {
    VEC(weight_t) self;    /* by row; rows past its end weigh nothing */
    weight_t total, limit; /* tree_add() fails rather than let the total exceed the limit */
    unsigned decimals;     /* weights are in units of 10^-decimals, the same for both sides */
};

struct tree {
    VEC(struct node) nodes;
    VEC(struct column) columns;
    uint32_t row_count;

    /* A hash table of children, by parent and frame. It omits each child whose number is its parent's plus 1, as most
     * are. */
    node_id *branches;
    size_t branch_count, branch_slots;
    uint64_t seed;
};

/* Makes a tree that has only a root, and one metric. */
struct tree *tree_new(void);
void tree_free(struct tree *tree);

/* Returns the child of `parent` that has this frame, and makes it if there is none. */
node_id tree_child(struct tree *tree, node_id parent, frame_id frame);

/* Calls tree_child() for each frame in turn, each below the one before, and writes the `count` nodes to `path`. */
void tree_descend(struct tree *tree, node_id parent, const frame_id *frames, size_t count, node_id *path);

/* A place in the tree, and the frames that are still to be followed from it. */
struct descent {
    const frame_id *frames;
    uint32_t count;
    node_id node;
};

enum { MOST_DESCENTS = 32 };

/* Moves each of up to MOST_DESCENTS descents as far down as the tree has nodes for it, and adds none. They move in
 * turns, so that in a large tree their waits for memory overlap. */
void tree_follow(const struct tree *tree, struct descent *descents, size_t count);

/* Makes a new child even if the parent already has one with that frame. tree_child() may not find it later. */
node_id tree_append(struct tree *tree, node_id parent, frame_id frame);

/* The nodes of one stack. A zeroed struct is the empty stack. */
struct tree_path {
    VEC(node_id) nodes; /* root first, without ROOT */
    size_t shared;      /* how many of them the previous stack had too */
    VEC(node_id) scratch;
};

/* Changes the path to the stack that ends at `leaf`. It visits only the nodes in which the two stacks differ. */
void tree_path_move(struct tree_path *path, const struct tree *tree, node_id leaf);
void tree_path_free(struct tree_path *path);

static inline size_t tree_metric_count(const struct tree *tree)
{
    return tree->columns.count / SIDE_COUNT;
}

/* Adds a metric with no weight, and returns its number. */
size_t tree_add_metric(struct tree *tree);

/* Keeps only these metrics, in this order. */
void tree_keep_metrics(struct tree *tree, const size_t *metrics, size_t count);

/* Call this after changing weights in place. It takes the row from each node that now has no weight in any column, so
 * that tree_has_self() is right again. */
void tree_forget_empty_rows(struct tree *tree);

/* Stores a metric's weights with at least this many decimals, without changing their values. False on overflow. */
bool tree_raise_decimals(struct tree *tree, size_t metric, unsigned decimals);

/* Multiplies a metric's weights by 10^decimals, for a finer unit. False on overflow. */
bool tree_refine_unit(struct tree *tree, size_t metric, unsigned decimals);

/* Adds to a node's self weight in one column. Returns false if the column's total would overflow. */
bool tree_add(struct tree *tree, node_id node, size_t column, struct decimal weight);

static inline weight_t tree_self(const struct tree *tree, node_id node, size_t column)
{
    uint32_t row = tree->nodes.items[node].row;
    const struct column *weights = &tree->columns.items[column];
    return row < weights->self.count ? weights->self.items[row] : 0;
}

/* Asks for the memory of a node's weight in the first column, ahead of its use. */
__attribute__((always_inline)) static inline void tree_prefetch_weight(const struct tree *tree, node_id node)
{
    uint32_t row = tree->nodes.items[node].row;
    if (row < tree->columns.items[AFTER].self.count)
        __builtin_prefetch(&tree->columns.items[AFTER].self.items[row]);
}

/* Whether the node has self weight in any column. */
static inline bool tree_has_self(const struct tree *tree, node_id node)
{
    return tree->nodes.items[node].row != 0;
}

static inline weight_t tree_total(const struct tree *tree, size_t column)
{
    return tree->columns.items[column].total;
}

static inline struct decimal tree_decimal_in(const struct tree *tree, size_t column, weight_t weight)
{
    return (struct decimal){weight, tree->columns.items[column].decimals};
}

/* Returns the value of a stored weight of the shown metric. */
static inline struct decimal tree_decimal(const struct tree *tree, weight_t weight)
{
    return tree_decimal_in(tree, AFTER, weight);
}

/* Whether the shown metric has no weight on either side. */
static inline bool tree_is_empty(const struct tree *tree)
{
    return !tree_total(tree, AFTER) && !tree_total(tree, BEFORE);
}
