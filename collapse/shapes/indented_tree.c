#include "collapse/shapes/indented_tree.h"

static void close_row(struct indented_tree *tree)
{
    struct sink *sink = tree->sink;
    const struct tree_row *row = &VEC_LAST(tree->open);
    bool is_turned = false;
    for (size_t i = row->first_own; i < tree->own.count; i++) {
        if (!tree->own.items[i].weight)
            continue;
        if (tree->is_inverted && !is_turned) {
            sink_reverse(sink, 0);
            is_turned = true;
        }
        metric_column_emit(&tree->own.items[i], sink);
    }
    if (is_turned)
        sink_reverse(sink, 0);
    sink_truncate(sink, row->depth_above);
    tree->own.count = row->first_own;
    tree->open.count--;
}

/* Subtracts the new row's weights from its parent's. They stop at 0, because rounded children can add up to more than
 * their parent. */
static void take_from_parent(struct indented_tree *tree)
{
    size_t first = VEC_LAST(tree->open).first_own;
    for (size_t i = 0; i < MIN(tree->columns.count, tree->own.count - first); i++) {
        struct metric_column *parent = &tree->own.items[first + i];
        if (parent->is_inclusive)
            parent->weight -= MIN(tree->columns.items[i].weight, parent->weight);
    }
}

void indented_tree_add_row(struct indented_tree *tree, size_t indent, frame_id frame)
{
    while (tree->open.count && VEC_LAST(tree->open).indent >= indent)
        close_row(tree);
    if (tree->open.count)
        take_from_parent(tree);
    VEC_NEXT(tree->open) = (struct tree_row){indent, tree->sink->stack.count, tree->own.count};
    VEC_EACH(column, tree->columns)
        VEC_NEXT(tree->own) = *column;
    if (frame)
        sink_push(tree->sink, frame);
    if (tree->open.count > MAX_DEPTH + 1)
        sink_fail_too_deep(tree->sink);
}

void indented_tree_add(struct indented_tree *tree, size_t indent, frame_id frame, weight_t weight)
{
    tree->columns.count = 0;
    VEC_NEXT(tree->columns) =
        (struct metric_column){tree->sink->metric, .is_inclusive = tree->is_inclusive, .weight = weight};
    indented_tree_add_row(tree, indent, frame);
}

void indented_tree_end(struct indented_tree *tree)
{
    while (tree->open.count)
        close_row(tree);
    free(tree->open.items);
    free(tree->own.items);
    free(tree->columns.items);
    *tree = (struct indented_tree){tree->sink, .is_inverted = tree->is_inverted, .is_inclusive = tree->is_inclusive};
}
