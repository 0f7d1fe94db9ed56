/* Rebuilds stacks from a report that has only each function's own weight and the arcs (calls) between functions. Own
 * weights and the total come out exact. Above a function with several callers, the stacks are estimates. */
#pragma once

#include "collapse/sink.h"

/* Functions are numbered from 1. */
typedef name_id function_id;

/* The caller of an arc that stands for calls from outside the profile. */
enum { OUTSIDE_CALLER };

/* A report prints each arc twice: under its caller and under its callee. A threshold may hide either, so both weights
 * are kept, and the larger is used. */
enum arc_side { SEEN_FROM_CALLER, SEEN_FROM_CALLEE };

/* A caller whose line came before the line of the function that it calls. */
struct waiting_caller {
    weight_t weight;
    function_id function;
};

struct call_graph {
    struct names *keys;
    VEC(struct function {
        uint64_t self;
        name_id name, root;  /* `root` is a process's frame for stacks that end here, or NO_NAME */
        uint32_t first_site; /* an index into `sites` plus one, or 0 if it has none */
    })
    functions;
    VEC(struct site {
        uint64_t weight;
        frame_id frame;
        uint32_t next; /* the function's next site, numbered in the same way */
    })
    sites;
    struct map site_places;
    VEC(struct arc {
        uint64_t weights[2]; /* indexed by enum arc_side */
        function_id caller, callee;
    })
    arcs;
    struct map arc_places;
    function_id owner; /* the function that the current block is about; 0 until its line is read */
    VEC(struct waiting_caller) callers;
};

void call_graph_init(struct call_graph *graph);

/* Returns the function with this key, and adds it if it is new. A new function's name is NO_NAME, and the caller must
 * then set it. */
function_id call_graph_function(struct call_graph *graph, struct slice key);

/* Adds to a function's own weight. Returns false if the graph's total would not fit 64 bits. */
bool call_graph_add_self(struct call_graph *graph, function_id function, weight_t weight);
void call_graph_add_arc(struct call_graph *graph, function_id caller, function_id callee, enum arc_side side,
                        weight_t weight);

/* Says that this much of the function's own weight arose at one site, such as a source line. The site's frame then
 * takes the place of the function's at the end of a stack. Each site's total is exact, but which of the function's
 * stacks it ends is an estimate. */
void call_graph_add_site(struct call_graph *graph, function_id function, frame_id frame, uint64_t weight);

/* Removes all cycles. It walks down from OUTSIDE_CALLER, and drops each arc that leads back to a function on the
 * current path, so every function keeps a caller. Add no arcs between this and call_graph_emit(). */
void call_graph_drop_back_arcs(struct call_graph *graph);

/* Scales the arcs into each function so that they add up to its own weight plus that of its arcs out. This is for a
 * report that has all the arcs, but only rough weights for them. Arcs in a cycle, and above one, stay as they are. */
void call_graph_balance(struct call_graph *graph);

/* A text report has a block of lines for each function, which we call the block's owner: first its callers, then
 * itself, then its callees. Call these three in the order of the lines. A neighbour is taken as a caller until the
 * owner is set, and as a callee after that. */
void call_graph_begin_block(struct call_graph *graph);
void call_graph_add_neighbour(struct call_graph *graph, function_id function, weight_t weight);
void call_graph_set_owner(struct call_graph *graph, function_id function);

/* Emits the stacks, which do not depend on the order in which functions and arcs were added. Afterwards the graph still
 * has its functions, but no weights or arcs, and can be filled again. */
void call_graph_emit(struct call_graph *graph, struct sink *sink);

void call_graph_free(struct call_graph *graph);
