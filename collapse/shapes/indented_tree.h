/* Reads a call tree that has one row for each node, with parents first and with depth shown by indentation. */
#pragma once

#include "collapse/shapes/metric_columns.h"

/* Set the fields from `sink` to `is_inclusive`, and leave the rest zero. */
struct indented_tree {
    struct sink *sink;
    metric_columns columns; /* the tree frees these */
    bool is_inverted;       /* the outermost rows are leaves, and their children are their callers */
    bool is_inclusive;      /* for indented_tree_add(): a row's weight includes its children's */

    VEC(struct tree_row { size_t indent, depth_above, first_own; }) open;
    metric_columns own; /* for each open row in turn, its weights less those of its children so far */
};

/* Adds a row with the weights that the columns now hold. A row with NO_NAME, such as a total, makes no frame. */
void indented_tree_add_row(struct indented_tree *tree, size_t indent, frame_id frame);

/* The same for a tree with only one weight in each row, which is in the sink's current metric. */
void indented_tree_add(struct indented_tree *tree, size_t indent, frame_id frame, weight_t weight);

/* Emits the rows that are still open, and frees the tree's memory and its columns. The tree may then be used again. */
void indented_tree_end(struct indented_tree *tree);
