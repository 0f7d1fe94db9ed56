#include "collapse/shapes/flow.h"

#include "core/weight.h"

#define NONE UINT32_MAX

/* How many pieces sharing in proportion may make: in the whole graph, and at least in each function. */
enum { TOTAL_PIECE_BUDGET = 200000, LEAST_PIECE_BUDGET = 8 };

/* A partial stack. It starts with `function`, and goes on as `callee_piece`, unless that is NONE. */
struct piece {
    uint64_t weight;
    uint32_t function, callee_piece;
    uint32_t next; /* the next piece that the same function holds */
};

/* One of the ways out of a function for its pieces: to a caller, or, if `caller` is NONE, out as finished stacks. */
struct outlet {
    weight_t remainder;
    uint64_t capacity, share;
    uint32_t caller;
};

struct splitter {
    struct flow *flow;
    size_t *starts; /* for each function, the index of the first arc into it */
    VEC(uint32_t) callers_first;
    VEC(struct piece) pieces;
    uint32_t *held; /* for each function, the first piece that it holds */
    VEC(struct outlet) outlets;
    VEC(uint32_t) path;
    flow_emitter *emit;
    void *context;
};

/* The arcs path_arcs[from] to path_arcs[to] form a cycle. Subtracts the weight of the lightest from them all, and
 * returns the index in `path_arcs` of the first that is left with no weight. */
static size_t cancel_cycle(struct flow_arc *arcs, const size_t *path_arcs, size_t from, size_t to)
{
    size_t smallest = from;
    for (size_t at = from; at <= to; at++)
        if (arcs[path_arcs[at]].weight < arcs[path_arcs[smallest]].weight)
            smallest = at;
    uint64_t weight = arcs[path_arcs[smallest]].weight;
    for (size_t at = from; at <= to; at++)
        arcs[path_arcs[at]].weight -= weight;
    return smallest;
}

/* Walks depth first from callees to callers, and cancels each cycle that it meets. Subtracting one weight all around a
 * cycle does not change the difference between what enters a function and what leaves it. This also fills
 * `callers_first`. */
static void remove_cycles(struct splitter *splitter)
{
    enum { UNSEEN = 0, DONE = -1 };
    struct flow *flow = splitter->flow;
    size_t *next_arc = NEW_ARRAY(size_t, flow->function_count), *path_arcs = NEW_ARRAY(size_t, flow->function_count);
    uint32_t *path = NEW_ARRAY(uint32_t, flow->function_count);
    /* UNSEEN, DONE, or the depth on the path, from 1. */
    int64_t *places = NEW_ARRAY(int64_t, flow->function_count);
    memcpy(next_arc, splitter->starts, flow->function_count * sizeof *next_arc);
    /* Very many long cycles would take quadratic time. Past this much work, a cycle just loses its last arc. */
    int64_t budget = 100000 + 4 * (int64_t)flow->arc_count;
    for (uint32_t start = 0; start < flow->function_count;) {
        size_t depth = 0;
        if (places[start] == DONE) {
            start++;
            continue;
        }
        for (path[0] = start, places[start] = 1, depth = 1; depth;) {
            uint32_t function = path[depth - 1];
            size_t arc = path_arcs[depth - 1] = next_arc[function];
            if (arc == splitter->starts[function + 1]) {
                places[function] = DONE;
                VEC_NEXT(splitter->callers_first) = function;
                depth--;
                continue;
            }
            uint32_t caller = flow->arcs[arc].caller;
            if (!flow->arcs[arc].weight || places[caller] == DONE) {
                next_arc[function]++;
            } else if (places[caller] == UNSEEN) {
                path[depth++] = caller;
                places[caller] = (int64_t)depth;
            } else if ((budget -= (int64_t)depth - places[caller]) < 0) {
                flow->arcs[arc].weight = 0;
            } else {
                size_t kept = cancel_cycle(flow->arcs, path_arcs, (size_t)places[caller] - 1, depth - 1) + 1;
                while (depth > kept)
                    places[path[--depth]] = UNSEEN;
            }
        }
    }
    free(next_arc);
    free(path_arcs);
    free(path);
    free(places);
}

static void hold(struct splitter *splitter, uint32_t function, uint32_t callee_piece, uint64_t weight)
{
    if (splitter->pieces.count == NONE)
        out_of_memory();
    VEC_NEXT(splitter->pieces) = (struct piece){weight, function, callee_piece, splitter->held[function]};
    splitter->held[function] = (uint32_t)splitter->pieces.count - 1;
}

static void send_piece(struct splitter *splitter, uint32_t piece, struct outlet *outlet, uint64_t weight)
{
    outlet->capacity -= weight;
    if (weight && outlet->caller != NONE)
        hold(splitter, outlet->caller, piece, weight);
    if (!weight || outlet->caller != NONE)
        return;
    splitter->path.count = 0;
    for (; piece != NONE; piece = splitter->pieces.items[piece].callee_piece)
        VEC_NEXT(splitter->path) = splitter->pieces.items[piece].function;
    splitter->emit(splitter->context, splitter->path.items, splitter->path.count, weight);
}

static int compare_remainders(const void *left, const void *right)
{
    const struct outlet *a = left, *b = right;
    return a->remainder != b->remainder ? ORDER(b->remainder, a->remainder) : ORDER(a->caller, b->caller);
}

static void send_in_proportion(struct splitter *splitter, uint32_t piece)
{
    uint64_t weight = splitter->pieces.items[piece].weight, left = weight;
    weight_t capacity = 0;
    VEC_EACH(outlet, splitter->outlets)
        capacity += outlet->capacity;
    if (!capacity)
        return;
    VEC_EACH(outlet, splitter->outlets) {
        weight_t product = (weight_t)weight * outlet->capacity;
        left -= outlet->share = (uint64_t)(product / capacity);
        outlet->remainder = product % capacity;
    }
    if (left)
        VEC_SORT(splitter->outlets, compare_remainders);
    for (size_t i = 0; i < splitter->outlets.count; i++)
        send_piece(splitter, piece, &splitter->outlets.items[i], splitter->outlets.items[i].share + (i < left));
}

static void send_in_turn(struct splitter *splitter, uint32_t piece, struct outlet **outlet)
{
    for (uint64_t left = splitter->pieces.items[piece].weight; left;) {
        uint64_t share = MIN(left, (*outlet)->capacity);
        send_piece(splitter, piece, *outlet, share);
        left -= share;
        *outlet += !(*outlet)->capacity;
    }
}

static void hand_up(struct splitter *splitter, uint32_t function)
{
    const struct flow *flow = splitter->flow;
    uint64_t unclaimed = 0, count = 0;
    if (flow->selves[function])
        hold(splitter, function, NONE, flow->selves[function]);
    for (uint32_t piece = splitter->held[function]; piece != NONE; piece = splitter->pieces.items[piece].next, count++)
        unclaimed += splitter->pieces.items[piece].weight;
    splitter->outlets.count = 0;
    for (size_t at = splitter->starts[function]; at < splitter->starts[function + 1]; at++) {
        const struct flow_arc *arc = &flow->arcs[at];
        unclaimed -= MIN(unclaimed, arc->weight);
        if (arc->weight)
            VEC_NEXT(splitter->outlets) = (struct outlet){.capacity = arc->weight, .caller = arc->caller};
    }
    if (unclaimed)
        VEC_NEXT(splitter->outlets) = (struct outlet){.capacity = unclaimed, .caller = NONE};

    /* Sharing each piece among all outlets is the better estimate, but it multiplies the pieces at each level. So where
     * there are many, the outlets are filled one after another, which adds at most one piece for each. */
    size_t most_pieces = MAX(LEAST_PIECE_BUDGET, TOTAL_PIECE_BUDGET / flow->function_count);
    bool in_proportion = splitter->outlets.count > 1 && count * splitter->outlets.count <= most_pieces;
    struct outlet *outlet = splitter->outlets.items;
    for (uint32_t piece = splitter->held[function]; piece != NONE; piece = splitter->pieces.items[piece].next) {
        if (in_proportion)
            send_in_proportion(splitter, piece);
        else
            send_in_turn(splitter, piece, &outlet);
    }
}

void flow_split(struct flow *flow, flow_emitter *emit, void *context)
{
    struct splitter splitter = {flow, NEW_ARRAY(size_t, flow->function_count + 1), .emit = emit, .context = context};
    splitter.held = NEW_ARRAY(uint32_t, flow->function_count);
    for (size_t i = 0; i < flow->arc_count; i++)
        splitter.starts[flow->arcs[i].callee + 1]++;
    for (uint32_t function = 0; function < flow->function_count; function++) {
        splitter.starts[function + 1] += splitter.starts[function];
        splitter.held[function] = NONE;
    }
    remove_cycles(&splitter);
    while (splitter.callers_first.count)
        hand_up(&splitter, splitter.callers_first.items[--splitter.callers_first.count]);
    free(splitter.starts);
    free(splitter.held);
    free(splitter.callers_first.items);
    free(splitter.pieces.items);
    free(splitter.outlets.items);
    free(splitter.path.items);
}
