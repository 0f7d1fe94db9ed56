/* Call trees written a row for each node, parents first, with depth shown by indentation. */
#pragma once

#include "collapse/shapes/metric_columns.h"

/* Set the first fields, and leave the rest zero. */
struct indented_tree {
    struct sink *sink;
    metric_columns columns; /* owned */
    bool is_inverted;       /* the outermost rows are leaves, and their children callers */
    bool is_inclusive;      /* only for indented_tree_add(); otherwise each column says so */

    VEC(struct tree_row { size_t indent, depth_above, first_own; }) open;
    metric_columns own; /* of each open row in turn: its weights, less those of its children so far */
};

/* Adds a row with the weights that the columns now hold. A row with NO_NAME, such as a total, makes no frame. */
void indented_tree_add_row(struct indented_tree *tree, size_t indent, frame_id frame);

/* The same for a tree with one weight, which is in the sink's metric. */
void indented_tree_add(struct indented_tree *tree, size_t indent, frame_id frame, weight_t weight);

/* Closes the open rows and frees the tree and its columns. It may then be used again. */
void indented_tree_end(struct indented_tree *tree);
