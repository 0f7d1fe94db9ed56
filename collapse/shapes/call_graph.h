/* Stacks from a report that has only each function's own weight and the arcs between callers and callees.
 * Own weights and the total come out exact. Above a function with several callers, the stacks are estimates. */
#pragma once

#include "collapse/sink.h"

/* Functions are numbered from 1. */
typedef name_id function_id;

/* The caller of an arc that stands for calls from outside the profile. */
enum { OUTSIDE_CALLER };

/* A report prints an arc with each of its ends, unless a threshold hides one. */
enum arc_side { SEEN_FROM_CALLER, SEEN_FROM_CALLEE };

struct waiting_caller {
    weight_t weight;
    function_id function;
};

struct call_graph {
    struct names *keys;
    VEC(struct function {
        uint64_t self;
        name_id name, root;  /* `root` may be NO_NAME */
        uint32_t first_site; /* from 1, or 0 if it has none */
    })
    functions;
    VEC(struct site {
        uint64_t weight;
        frame_id frame;
        uint32_t next; /* of the same function */
    })
    sites;
    struct map site_places;
    VEC(struct arc {
        uint64_t weights[2]; /* by side */
        function_id caller, callee;
    })
    arcs;
    struct map arc_places;
    function_id owner; /* of the open block, once its line has come */
    VEC(struct waiting_caller) callers;
};

void call_graph_init(struct call_graph *graph);

/* Functions with one key are one. The caller names the function if it is new, which its NO_NAME shows. */
function_id call_graph_function(struct call_graph *graph, struct slice key);

/* False on overflow. */
bool call_graph_add_self(struct call_graph *graph, function_id function, weight_t weight);
void call_graph_add_arc(struct call_graph *graph, function_id caller, function_id callee, enum arc_side side,
                        weight_t weight);

/* Says that so much of the function's own weight arose at a site, such as a line, whose frame then ends the stack.
 * Each site's total is exact. Which of the function's stacks it ends is an estimate. */
void call_graph_add_site(struct call_graph *graph, function_id function, frame_id frame, uint64_t weight);

/* Drops each arc that leads back to a function on the way from OUTSIDE_CALLER, so that every function keeps a caller
 * and no cycle is left. Add no arcs between this and call_graph_emit(). */
void call_graph_drop_back_arcs(struct call_graph *graph);

/* For a report whose arcs are all present, but whose weights are rough. Scales the arcs into each function so that they
 * carry just what it and its callees weigh. Arcs in a cycle, and above one, stay as they are. */
void call_graph_balance(struct call_graph *graph);

/* A text report has a block for each function: its callers' lines, its own, and its callees'. */
void call_graph_begin_block(struct call_graph *graph);
void call_graph_add_neighbour(struct call_graph *graph, function_id function, weight_t weight);
void call_graph_set_owner(struct call_graph *graph, function_id function);

/* Here the order in which functions and arcs were added has no bearing. The graph is left with its functions
 * and no weights. */
void call_graph_emit(struct call_graph *graph, struct sink *sink);

void call_graph_free(struct call_graph *graph);
