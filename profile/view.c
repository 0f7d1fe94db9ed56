#include "profile/view.h"

struct view view_of(const struct profile *whole)
{
    struct view view = {*whole};
    view.profile.metrics.count = 1;
    view.profile.log = (struct sample_log){0};
    if (whole->metrics.count == 1 && (whole->is_chart || !frames_have_details(&whole->frames)))
        return view;
    const struct tree *old = whole->tree;
    struct tree *tree = view.profile.tree = tree_new();
    tree_raise_decimals(tree, 0, old->columns.items[AFTER].decimals);
    view.places = NEW_ARRAY(node_id, old->nodes.count);
    for (node_id node = 1; node < old->nodes.count; node++) {
        name_id name = frames_get(&whole->frames, old->nodes.items[node].frame).name;
        view.places[node] = tree_child(tree, view.places[old->nodes.items[node].parent], name);
        for (size_t side = 0; side < SIDE_COUNT && tree_has_self(old, node); side++)
            tree_add(tree, view.places[node], side, tree_decimal(old, tree_self(old, node, side)));
    }
    return view;
}

void view_free(struct view *view)
{
    if (view->places)
        tree_free(view->profile.tree);
    free(view->places);
}
