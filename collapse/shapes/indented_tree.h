/* Call trees written a row for each node, parents first, with depth shown by indentation. */
#pragma once

#include "collapse/sink.h"

/* Set the first fields, and leave the rest zero. */
struct indented_tree {
    struct sink *sink;
    bool is_inclusive; /* a row's weight includes its children's */
    bool is_inverted;  /* the outermost rows are leaves, and their children callers */
    unsigned decimals; /* of the weights */

    VEC(struct tree_row {
        weight_t left;
        size_t indent, depth_above;
    })
    open;
};

/* A row with NO_NAME, such as a total, makes no frame. */
void indented_tree_add(struct indented_tree *tree, size_t indent, name_id name, weight_t weight);

/* Closes the open rows and frees the tree, which may then be used again. */
void indented_tree_end(struct indented_tree *tree);
