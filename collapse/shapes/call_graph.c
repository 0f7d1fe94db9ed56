#include "collapse/shapes/call_graph.h"

#include "collapse/shapes/flow.h"

void call_graph_init(struct call_graph *graph)
{
    *graph = (struct call_graph){.keys = names_new()};
    VEC_EXTEND(graph->functions, 1);
}

function_id call_graph_function(struct call_graph *graph, struct slice key)
{
    function_id function = names_intern(graph->keys, key);
    VEC_EXTEND(graph->functions, function + 1);
    return function;
}

bool call_graph_add_self(struct call_graph *graph, function_id function, weight_t weight)
{
    /* Function 0 holds the total. If that does not overflow, no other sum of own weights can. */
    struct function *functions = graph->functions.items;
    if (__builtin_add_overflow(functions[0].self, weight, &functions[0].self))
        return false;
    functions[function].self += (uint64_t)weight;
    return true;
}

void call_graph_add_arc(struct call_graph *graph, function_id caller, function_id callee, enum arc_side side,
                        weight_t weight)
{
    if (caller == callee || !weight)
        return;
    uint64_t ends = (uint64_t)caller << 32 | callee;
    uint32_t place = map_get(&graph->arc_places, ends);
    if (!place) {
        VEC_NEXT(graph->arcs) = (struct arc){.caller = caller, .callee = callee};
        map_put(&graph->arc_places, ends, place = (uint32_t)graph->arcs.count);
    }
    uint64_t *sum = &graph->arcs.items[place - 1].weights[side];
    if (__builtin_add_overflow(*sum, weight, sum))
        *sum = UINT64_MAX;
}

void call_graph_add_site(struct call_graph *graph, function_id function, frame_id frame, uint64_t weight)
{
    uint64_t key = (uint64_t)function << 32 | frame;
    uint32_t place = map_get(&graph->site_places, key);
    if (!place) {
        uint32_t *first = &graph->functions.items[function].first_site;
        VEC_NEXT(graph->sites) = (struct site){.frame = frame, .next = *first};
        map_put(&graph->site_places, key, *first = place = (uint32_t)graph->sites.count);
    }
    graph->sites.items[place - 1].weight += weight;
}

static uint64_t arc_weight(const struct arc *arc)
{
    return MAX(arc->weights[SEEN_FROM_CALLER], arc->weights[SEEN_FROM_CALLEE]);
}

static int compare_arcs(const void *left, const void *right)
{
    const struct arc *a = left, *b = right;
    if (a->caller != b->caller)
        return ORDER(a->caller, b->caller);
    return arc_weight(a) != arc_weight(b) ? ORDER(arc_weight(b), arc_weight(a)) : ORDER(a->callee, b->callee);
}

/* A depth-first walk that takes the heaviest arc first. The arcs that it drops are left with no weight. */
void call_graph_drop_back_arcs(struct call_graph *graph)
{
    struct visit {
        size_t next_arc;
        enum { UNSEEN, ON_PATH, DONE } state;
    } *visits = NEW_ARRAY(struct visit, graph->functions.count);
    VEC_SORT(graph->arcs, compare_arcs);
    for (size_t i = graph->arcs.count; i--;)
        visits[graph->arcs.items[i].caller].next_arc = i;
    VEC(function_id) path = {0};
    for (function_id start = OUTSIDE_CALLER; start < graph->functions.count; start++) {
        if (visits[start].state == UNSEEN)
            VEC_NEXT(path) = start;
        while (path.count) {
            function_id function = path.items[path.count - 1];
            size_t at = visits[function].next_arc++;
            bool is_done = at >= graph->arcs.count || graph->arcs.items[at].caller != function;
            visits[function].state = is_done ? DONE : ON_PATH;
            if (is_done) {
                path.count--;
                continue;
            }
            struct arc *arc = &graph->arcs.items[at];
            if (visits[arc->callee].state == ON_PATH)
                arc->weights[SEEN_FROM_CALLER] = arc->weights[SEEN_FROM_CALLEE] = 0;
            else if (visits[arc->callee].state == UNSEEN)
                VEC_NEXT(path) = arc->callee;
        }
    }
    free(path.items);
    free(visits);
}

void call_graph_balance(struct call_graph *graph)
{
    struct balance {
        weight_t claimed; /* the sum of the arcs into the function */
        uint64_t total;
        uint32_t first_arc, unsettled_callees;
    } *balances = NEW_ARRAY(struct balance, graph->functions.count);
    /* For each arc, the next one into the same function; arcs count from 1. */
    uint32_t *next_arcs = NEW_ARRAY(uint32_t, graph->arcs.count + 1);
    for (uint32_t place = 1; place <= graph->arcs.count; place++) {
        const struct arc *arc = &graph->arcs.items[place - 1];
        if (!arc_weight(arc))
            continue;
        next_arcs[place] = balances[arc->callee].first_arc;
        balances[arc->callee].first_arc = place;
        balances[arc->callee].claimed += arc_weight(arc);
        balances[arc->caller].unsettled_callees++;
    }
    VEC(function_id) ready = {0};
    for (function_id function = 1; function < graph->functions.count; function++) {
        balances[function].total = graph->functions.items[function].self;
        if (!balances[function].unsettled_callees)
            VEC_NEXT(ready) = function;
    }
    while (ready.count) {
        struct balance *callee = &balances[ready.items[--ready.count]];
        for (uint32_t place = callee->first_arc; place; place = next_arcs[place]) {
            struct arc *arc = &graph->arcs.items[place - 1];
            uint64_t share = (uint64_t)((weight_t)callee->total * arc_weight(arc) / callee->claimed);
            callee->claimed -= arc_weight(arc);
            callee->total -= share;
            arc->weights[SEEN_FROM_CALLER] = arc->weights[SEEN_FROM_CALLEE] = share;
            balances[arc->caller].total += share;
            if (!--balances[arc->caller].unsettled_callees)
                VEC_NEXT(ready) = arc->caller;
        }
    }
    free(ready.items);
    free(next_arcs);
    free(balances);
}

/* A stable counting sort of the arcs, by caller or by callee. */
static void sort_arcs(struct flow *flow, bool by_callee)
{
    size_t *starts = NEW_ARRAY(size_t, flow->function_count + 1);
    struct flow_arc *sorted = NEW_ARRAY(struct flow_arc, flow->arc_count), *end = flow->arcs + flow->arc_count;
    for (const struct flow_arc *arc = flow->arcs; arc < end; arc++)
        starts[(by_callee ? arc->callee : arc->caller) + 1]++;
    for (size_t i = 0; i < flow->function_count; i++)
        starts[i + 1] += starts[i];
    for (const struct flow_arc *arc = flow->arcs; arc < end; arc++)
        sorted[starts[by_callee ? arc->callee : arc->caller]++] = *arc;
    free(starts);
    free(flow->arcs);
    flow->arcs = sorted;
}

struct emitter {
    struct call_graph *graph;
    const function_id *by_rank;
    struct sink *sink;
};

static void emit_leaf(struct sink *sink, frame_id frame, uint64_t weight)
{
    sink_push(sink, frame);
    sink_emit(sink, weight);
    sink_truncate(sink, sink->stack.count - 1);
}

static void emit_path(void *context, const uint32_t *path, size_t depth, uint64_t weight)
{
    const struct emitter *emitter = context;
    struct function *functions = emitter->graph->functions.items, *leaf = &functions[emitter->by_rank[path[depth - 1]]];
    sink_truncate(emitter->sink, 0);
    if (leaf->root)
        sink_push_process(emitter->sink, leaf->root);
    for (size_t i = 0; i + 1 < depth; i++)
        sink_push(emitter->sink, functions[emitter->by_rank[path[i]]].name);
    while (weight && leaf->first_site) {
        struct site *site = &emitter->graph->sites.items[leaf->first_site - 1];
        uint64_t share = MIN(weight, site->weight);
        emit_leaf(emitter->sink, site->frame, share);
        weight -= share;
        site->weight -= share;
        if (!site->weight)
            leaf->first_site = site->next;
    }
    if (weight)
        emit_leaf(emitter->sink, leaf->name, weight);
}

static void clear_weights(struct call_graph *graph)
{
    VEC_EACH(function, graph->functions)
        function->self = function->first_site = 0;
    graph->arcs.count = graph->sites.count = 0;
    map_free(&graph->arc_places);
    map_free(&graph->site_places);
    graph->arc_places = graph->site_places = (struct map){0};
}

void call_graph_emit(struct call_graph *graph, struct sink *sink)
{
    uint32_t count = (uint32_t)graph->functions.count - 1;
    function_id *by_rank = NEW_ARRAY(function_id, count);
    uint32_t *ranks = NEW_ARRAY(uint32_t, count + 1);
    struct flow flow = {NEW_ARRAY(uint64_t, count), count, NEW_ARRAY(struct flow_arc, graph->arcs.count),
                        graph->arcs.count};
    for (uint32_t i = 0; i < count; i++)
        by_rank[i] = i + 1;
    names_sort(graph->keys, by_rank, count);
    for (uint32_t rank = 0; rank < count; rank++) {
        ranks[by_rank[rank]] = rank;
        flow.selves[rank] = graph->functions.items[by_rank[rank]].self;
    }
    for (size_t i = 0; i < flow.arc_count; i++) {
        const struct arc *arc = &graph->arcs.items[i];
        /* Calls from outside get no weight here, because flow_split() starts a stack with whatever no arc claims. */
        uint64_t weight = arc->caller == OUTSIDE_CALLER ? 0 : arc_weight(arc);
        flow.arcs[i] = (struct flow_arc){weight, ranks[arc->caller], ranks[arc->callee]};
    }
    sort_arcs(&flow, false);
    sort_arcs(&flow, true);
    flow_split(&flow, emit_path, &(struct emitter){graph, by_rank, sink});
    sink_caveat(sink,
                "Stacks were rebuilt from a call graph: above a function with several callers they are estimates.");
    clear_weights(graph);
    free(flow.selves);
    free(flow.arcs);
    free(ranks);
    free(by_rank);
}

void call_graph_begin_block(struct call_graph *graph)
{
    graph->owner = graph->callers.count = 0;
}

void call_graph_add_neighbour(struct call_graph *graph, function_id function, weight_t weight)
{
    if (graph->owner)
        call_graph_add_arc(graph, graph->owner, function, SEEN_FROM_CALLER, weight);
    else
        VEC_NEXT(graph->callers) = (struct waiting_caller){weight, function};
}

void call_graph_set_owner(struct call_graph *graph, function_id function)
{
    graph->owner = function;
    VEC_EACH(caller, graph->callers)
        call_graph_add_arc(graph, caller->function, function, SEEN_FROM_CALLEE, caller->weight);
    graph->callers.count = 0;
}

void call_graph_free(struct call_graph *graph)
{
    free(graph->callers.items);
    names_free(graph->keys);
    free(graph->functions.items);
    free(graph->sites.items);
    map_free(&graph->site_places);
    free(graph->arcs.items);
    map_free(&graph->arc_places);
}
