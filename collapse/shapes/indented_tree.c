#include "collapse/shapes/indented_tree.h"

static void close_row(struct indented_tree *tree)
{
    struct sink *sink = tree->sink;
    const struct tree_row *row = &VEC_LAST(tree->open);
    if (row->left && tree->is_inverted)
        sink_reverse(sink, 0);
    if (row->left)
        sink_emit_to(sink, AFTER, (struct decimal){row->left, tree->decimals});
    if (row->left && tree->is_inverted)
        sink_reverse(sink, 0);
    sink_truncate(sink, row->depth_above);
    tree->open.count--;
}

void indented_tree_add(struct indented_tree *tree, size_t indent, name_id name, weight_t weight)
{
    while (tree->open.count && VEC_LAST(tree->open).indent >= indent)
        close_row(tree);
    /* Rounded children can add up to more than their parent. */
    if (tree->open.count && tree->is_inclusive)
        VEC_LAST(tree->open).left -= MIN(weight, VEC_LAST(tree->open).left);
    VEC_NEXT(tree->open) = (struct tree_row){weight, indent, tree->sink->stack.count};
    if (name)
        sink_push(tree->sink, name);
    if (tree->open.count > MAX_DEPTH + 1)
        sink_fail_too_deep(tree->sink);
}

void indented_tree_end(struct indented_tree *tree)
{
    while (tree->open.count)
        close_row(tree);
    free(tree->open.items);
    tree->open.items = NULL;
    tree->open.capacity = 0;
}
