#include "profile/functions.h"

#include "core/map.h"

struct functions functions_of(const struct profile *profile)
{
    const struct tree *tree = profile->tree;
    struct outline *outline = outline_new(profile);
    struct functions functions = {outline, {totals_of(tree, AFTER), totals_of(tree, BEFORE)}};
    VEC_EXTEND(functions.by_rank, outline->sorted.count);
    uint32_t *open_calls = NEW_ARRAY(uint32_t, outline->sorted.count);
    VEC(uint32_t) path = {0};
    for (struct walk walk = {.outline = outline}; walk_next(&walk);) {
        while (path.count > walk.depth)
            open_calls[path.items[--path.count]]--;
        uint32_t rank = VEC_NEXT(path) = outline_rank(outline, walk.node);
        struct function *function = &functions.by_rank.items[rank];
        function->rank = rank;
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            function->self[side] += tree_self(tree, walk.node, side);
            if (!open_calls[rank])
                function->total[side] += totals_get(&functions.totals[side], walk.node);
        }
        open_calls[rank]++;
    }
    free(path.items);
    free(open_calls);
    return functions;
}

void functions_free(struct functions *functions)
{
    outline_free(functions->outline);
    totals_free(&functions->totals[AFTER]);
    totals_free(&functions->totals[BEFORE]);
    free(functions->by_rank.items);
}

/* Gathers either the callers or the callees of one function. */
struct calls {
    function_list *list;
    struct map places;  /* by the other function's rank: its place in the list, plus 1 */
    VEC(uint32_t) open; /* by place: how often the call is on the current stack */
};

/* Adds one call to the list's entry for the `other` function, and returns that entry's place. */
static uint32_t enter_call(struct calls *calls, const struct functions *functions, uint32_t other, node_id callee)
{
    if (!map_get(&calls->places, other)) {
        VEC_NEXT(*calls->list) = (struct function){.rank = other};
        VEC_NEXT(calls->open) = 0;
        map_put(&calls->places, other, (uint32_t)calls->list->count);
    }
    uint32_t place = map_get(&calls->places, other) - 1;
    struct function *call = &calls->list->items[place];
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        call->self[side] += tree_self(functions->outline->profile->tree, callee, side);
        if (!calls->open.items[place])
            call->total[side] += totals_get(&functions->totals[side], callee);
    }
    calls->open.items[place]++;
    return place;
}

void functions_neighbours(const struct functions *functions, uint32_t rank, function_list *callers,
                          function_list *callees)
{
    const struct outline *outline = functions->outline;
    struct calls inward = {callers}, outward = {callees};
    VEC(struct open_call {
        struct calls *calls;
        size_t depth;
        uint32_t place;
    })
    path = {0};
    callers->count = callees->count = 0;
    for (struct walk walk = {.outline = outline}; walk_next(&walk);) {
        for (; path.count && VEC_LAST(path).depth >= walk.depth; path.count--)
            VEC_LAST(path).calls->open.items[VEC_LAST(path).place]--;
        uint32_t callee = outline_rank(outline, walk.node);
        uint32_t caller = outline_rank(outline, outline->profile->tree->nodes.items[walk.node].parent);
        if (!caller || (callee == rank) == (caller == rank))
            continue;
        struct calls *calls = callee == rank ? &inward : &outward;
        uint32_t place = enter_call(calls, functions, callee == rank ? caller : callee, walk.node);
        VEC_NEXT(path) = (struct open_call){calls, walk.depth, place};
    }
    free(path.items);
    free(inward.open.items);
    free(outward.open.items);
    map_free(&inward.places);
    map_free(&outward.places);
}

static int compare_totals(const void *left, const void *right)
{
    const struct function *a = left, *b = right;
    int order = ORDER(size_of_change(b->total), size_of_change(a->total));
    return order ? order : ORDER(a->rank, b->rank);
}

static int compare_selves(const void *left, const void *right)
{
    const struct function *a = left, *b = right;
    int order = ORDER(size_of_change(b->self), size_of_change(a->self));
    return order ? order : compare_totals(left, right);
}

void functions_sort(function_list *list, bool by_total)
{
    VEC_SORT(*list, by_total ? compare_totals : compare_selves);
}
