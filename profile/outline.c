#include "profile/outline.h"

#include "core/parallel.h"
#include "core/sort.h"

enum { NODES_PER_TASK = 1 << 15 };

/* Counts each node's children that lead to weight, and sets `ranks` to 1 for the frames that those use. */
static void count_children(struct outline *outline)
{
    const struct tree *tree = outline->profile->tree;
    const struct node *nodes = tree->nodes.items;
    /* A node's count is stored at its number plus 2. list_children() sums the counts and then uses the entry at plus 1
     * as a cursor, which leaves the start of each node's children at the node's own number. */
    uint32_t *starts = outline->starts = NEW_ARRAY(uint32_t, tree->nodes.count + 2);
    for (node_id id = (node_id)tree->nodes.count - 1; id != ROOT; id--) {
        if (nodes[id].row | starts[id + 2]) {
            starts[nodes[id].parent + 2]++;
            outline->ranks[nodes[id].frame] = 1;
        }
    }
}

static void list_children(struct outline *outline)
{
    const struct tree *tree = outline->profile->tree;
    const struct node *nodes = tree->nodes.items;
    node_id count = (node_id)tree->nodes.count;
    uint32_t *starts = outline->starts;
    for (size_t at = 2; at < (size_t)count + 2; at++)
        starts[at] += starts[at - 1];
    outline->node_count = starts[count + 1] + 1;
    outline->children = NEW_ARRAY(node_id, outline->node_count);
    for (node_id id = 1; id < count; id++)
        if (nodes[id].row | (starts[id + 2] - starts[id + 1]))
            outline->children[starts[nodes[id].parent + 1]++] = id;
}

struct tied_frame {
    const struct frames *frames;
    frame_id id;
};

static int compare_tied(const void *left, const void *right)
{
    const struct tied_frame *a = left, *b = right;
    return frames_compare(a->frames, a->id, b->id);
}

/* Sorts each run of frames that have the same name. Such frames point to the same bytes, so comparing pointers is
 * enough to find a run. */
static void order_by_details(const struct frames *frames, frame_id *ids, size_t count)
{
    VEC(struct tied_frame) tied = {0};
    for (size_t start = 0; start < count; start += tied.count) {
        const char *name = names_text(frames->names, ids[start]).data;
        for (tied.count = 0;
             start + tied.count < count && names_text(frames->names, ids[start + tied.count]).data == name;) {
            frame_id id = ids[start + tied.count];
            VEC_NEXT(tied) = (struct tied_frame){frames, id};
        }
        VEC_SORT(tied, compare_tied);
        for (size_t i = 0; i < tied.count; i++)
            ids[start + i] = tied.items[i].id;
    }
    free(tied.items);
}

static void rank_names(struct outline *outline)
{
    const struct names *names = outline->profile->names;
    VEC_NEXT(outline->sorted) = NO_NAME;
    for (name_id name = 1; name < names_count(names); name++)
        if (outline->ranks[name])
            VEC_NEXT(outline->sorted) = name;
    names_sort_on_threads(names, outline->sorted.items + 1, outline->sorted.count - 1, outline->threads);
    if (frames_have_details(&outline->profile->frames))
        order_by_details(&outline->profile->frames, outline->sorted.items + 1, outline->sorted.count - 1);
    for (uint32_t rank = 0; rank < outline->sorted.count; rank++)
        outline->ranks[outline->sorted.items[rank]] = rank;
}

/* Neither step needs the other, so they run as two tasks side by side. */
static void list_or_rank(void *outline, size_t index, unsigned worker)
{
    if (index)
        rank_names(outline);
    else
        list_children(outline);
}

static void sort_children(void *context, size_t index, unsigned worker)
{
    struct outline *outline = context;
    size_t end = MIN((index + 1) * NODES_PER_TASK, outline->profile->tree->nodes.count);
    VEC(uint64_t) keys = {0};
    for (node_id id = (node_id)(index * NODES_PER_TASK); id < end; id++) {
        size_t count = outline_child_count(outline, id);
        if (count < 2)
            continue;
        node_id *children = outline->children + outline->starts[id];
        VEC_RESERVE(keys, count);
        for (size_t i = 0; i < count; i++)
            keys.items[i] = (uint64_t)outline_rank(outline, children[i]) << 32 | children[i];
        sort_numbers(keys.items, count);
        for (size_t i = 0; i < count; i++)
            children[i] = (node_id)keys.items[i];
    }
    free(keys.items);
}

struct outline *outline_new_on_threads(const struct profile *profile, unsigned threads)
{
    struct outline *outline = NEW(struct outline);
    outline->profile = profile;
    outline->threads = threads;
    outline->ranks = NEW_ARRAY(uint32_t, names_count(profile->names));
    count_children(outline);
    parallel_run(list_or_rank, outline, 2, threads);
    if (!profile->is_chart)
        parallel_run(sort_children, outline, profile->tree->nodes.count / NODES_PER_TASK + 1, threads);
    return outline;
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    free(outline->starts);
    free(outline->children);
    free(outline->sorted.items);
    free(outline->ranks);
    free(outline);
}
