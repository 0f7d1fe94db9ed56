#include "collapse/formats/perf/late_names.h"

#include "collapse/formats/perf/naming.h"

#include <inttypes.h>
#include <stdio.h>

/* A stand-in's name is this, the binary's number, the address and whether it is in Java. */
#define STAND_IN "[JIT stand-in] "

void late_names_begin(struct sink *sink)
{
    if (sink->options->is_live)
        sink->input->own_tree = tree_new();
}

unsigned late_names_push(struct sink *sink, const struct binary *binary, uint64_t address, bool in_java)
{
    sink_push(sink, sink_name_printf(sink, STAND_IN "%" PRIu32 " %" PRIx64 " %d", binary->number, address, in_java));
    return FRAME_IN_JIT;
}

/* Pushes the frames that a name of the input's own tree stands for, and gives their frame_traits. */
static unsigned push_final(struct sink *sink, const struct binaries *binaries, name_id name)
{
    struct slice text = sink_text(sink, name);
    uint64_t number, address;
    bool is_stand_in =
        slice_take(&text, STAND_IN) && slice_to_u64(slice_take_word(&text), &number) && number < binaries->all.count;
    struct slice digits = slice_take_word(&text);
    if (!is_stand_in || !slice_hex_to_u64(digits, &address)) {
        sink_push(sink, name);
        return 0;
    }
    const struct binary *binary = binaries->all.items[number];
    const struct symbol *symbol = symbol_table_find(&binary->symbols, address);
    struct perf_frame frame = {digits, slice_of(symbol ? symbol->name : ""), binary->path};
    return perf_push_frame(sink, &frame, slice_is(text, " 1"));
}

/* A live input is the only one, so nothing else uses the collector meanwhile. */
void late_names_finish(struct sink *sink, struct binaries *binaries)
{
    struct input *input = sink->input;
    const struct tree *own = input->own_tree;
    if (!own)
        return;
    binaries_load_late(binaries);
    struct profile *profile = input->collector->profile;
    node_id *places = NEW_ARRAY(node_id, own->nodes.count);
    bool *lacks_name = NEW_ARRAY(bool, own->nodes.count);
    places[ROOT] = input->prefix ? tree_child(profile->tree, ROOT, input->prefix) : ROOT;
    for (node_id id = 1; id < own->nodes.count; id++) {
        const struct node *node = &own->nodes.items[id];
        sink_truncate(sink, 0);
        lacks_name[id] = push_final(sink, binaries, node->name) & FRAME_NAMELESS || lacks_name[node->parent];
        places[id] = places[node->parent];
        VEC_EACH(name, sink->stack)
            places[id] = tree_child(profile->tree, places[id], *name);
        if (!tree_has_self(own, id))
            continue;
        /* The same weights fitted the input's own tree, so they cannot overflow. */
        tree_add_self_of(profile->tree, places[id], own, id);
        if (lacks_name[id])
            input->collector->health.affected[JIT_NAMELESS] += (double)(uint64_t)tree_self(own, id, AFTER);
    }
    VEC_EACH(run, profile->timeline)
        run->node = places[run->node];
    sink_truncate(sink, 0);
    tree_free(input->own_tree);
    input->own_tree = NULL;
    free(lacks_name);
    free(places);
}
