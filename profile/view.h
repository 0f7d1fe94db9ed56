/* A profile as a picture or a table shows it: with only the shown metric, and with frames of one name merged. */
#pragma once

#include "profile/profile.h"

struct view {
    struct profile profile; /* it has no log, and borrows all but its tree */
    node_id *places;        /* by node of the whole profile: its node here. NULL if the tree is borrowed too */
};

/* Makes a view, which view_free() frees. The whole profile must outlive the view, and must not change. */
struct view view_of(const struct profile *whole);
void view_free(struct view *view);

static inline node_id view_place(const struct view *view, node_id node)
{
    return view->places ? view->places[node] : node;
}
