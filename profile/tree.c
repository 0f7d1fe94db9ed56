#include "profile/tree.h"

#include "core/hash.h"

struct tree *tree_new(void)
{
    struct tree *tree = NEW(struct tree);
    VEC_NEXT(tree->nodes) = (struct node){0};
    tree_add_metric(tree);
    tree->branch_slots = 64;
    tree->branches = NEW_ARRAY(node_id, tree->branch_slots);
    tree->seed = hash_random_seed();
    return tree;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    free(tree->nodes.items);
    VEC_EACH(column, tree->columns)
        free(column->self.items);
    free(tree->columns.items);
    free(tree->branches);
    free(tree);
}

static inline bool is_child(const struct tree *tree, node_id node, node_id parent, frame_id frame)
{
    return tree->nodes.items[node].parent == parent && tree->nodes.items[node].frame == frame;
}

static inline size_t branch_hash(const struct tree *tree, node_id parent, frame_id frame)
{
    return hash_number((uint64_t)parent << 32 | frame, tree->seed);
}

static inline node_id *find_branch(const struct tree *tree, node_id parent, frame_id frame, size_t hash)
{
    for (size_t at = hash;; at++) {
        node_id *slot = &tree->branches[at & (tree->branch_slots - 1)];
        if (!*slot || is_child(tree, *slot, parent, frame))
            return slot;
    }
}

/* Rebuilds the table from the nodes. That reads memory in order, which rehashing the old slots would not. */
static void grow_branches(struct tree *tree)
{
    free(tree->branches);
    tree->branch_slots *= 4;
    tree->branches = NEW_ARRAY(node_id, tree->branch_slots);
    size_t mask = tree->branch_slots - 1;
    for (node_id id = 1; id < tree->nodes.count; id++) {
        const struct node *node = &tree->nodes.items[id];
        if (node->parent == id - 1)
            continue;
        size_t at = branch_hash(tree, node->parent, node->frame);
        while (tree->branches[at & mask])
            at++;
        tree->branches[at & mask] = id;
    }
}

node_id tree_append(struct tree *tree, node_id parent, frame_id frame)
{
    if (tree->nodes.count == UINT32_MAX - 1)
        out_of_memory();
    VEC_NEXT(tree->nodes) = (struct node){parent, frame, 0};
    return (node_id)tree->nodes.count - 1;
}

node_id tree_child(struct tree *tree, node_id parent, frame_id frame)
{
    if (parent + 1 == tree->nodes.count)
        return tree_append(tree, parent, frame);
    if (is_child(tree, parent + 1, parent, frame))
        return parent + 1;
    node_id *slot = find_branch(tree, parent, frame, branch_hash(tree, parent, frame));
    if (*slot)
        return *slot;
    node_id child = *slot = tree_append(tree, parent, frame);
    if (++tree->branch_count * 2 > tree->branch_slots)
        grow_branches(tree);
    return child;
}

__attribute__((flatten)) void tree_descend(struct tree *tree, node_id parent, const frame_id *frames, size_t count,
                                           node_id *path)
{
    for (size_t i = 0; i < count; i++)
        path[i] = parent = tree_child(tree, parent, frames[i]);
}

static inline void step_to(struct descent *descent, node_id child)
{
    *descent = (struct descent){descent->frames + 1, descent->count - 1, child};
}

/* Descends for as long as the wanted child directly follows its parent. Returns whether any frames are left. */
static inline bool follow_run(const struct tree *tree, struct descent *descent)
{
    while (descent->count && descent->node + 1 < tree->nodes.count &&
           is_child(tree, descent->node + 1, descent->node, *descent->frames))
        step_to(descent, descent->node + 1);
    return descent->count;
}

void tree_follow(const struct tree *tree, struct descent *descents, size_t count)
{
    struct turn {
        struct descent *descent;
        size_t hash; /* of the branch that it is to take */
    } turns[MOST_DESCENTS];
    size_t mask = tree->branch_slots - 1;
    for (size_t i = 0; i < count; i++)
        turns[i].descent = &descents[i];
    for (bool is_first = true; count; is_first = false) {
        size_t moving = 0;
        for (size_t i = 0; i < count; i++) {
            struct descent descent = *turns[i].descent;
            if (!is_first) {
                node_id child = *find_branch(tree, descent.node, *descent.frames, turns[i].hash);
                if (!child)
                    continue;
                step_to(&descent, child);
            }
            bool goes_on = follow_run(tree, &descent);
            *turns[i].descent = descent;
            if (!goes_on) {
                tree_prefetch_weight(tree, descent.node); /* the caller will add to it */
                continue;
            }
            size_t hash = branch_hash(tree, descent.node, *descent.frames);
            __builtin_prefetch(&tree->branches[hash & mask]);
            turns[moving++] = (struct turn){turns[i].descent, hash};
        }
        count = moving;
        for (size_t i = 0; i < count; i++) {
            const struct node *likely = &tree->nodes.items[tree->branches[turns[i].hash & mask]];
            __builtin_prefetch(likely);
            __builtin_prefetch(&likely[1].frame);
            __builtin_prefetch(&tree->nodes.items[tree->branches[(turns[i].hash + 1) & mask]]);
        }
    }
}

void tree_path_move(struct tree_path *path, const struct tree *tree, node_id leaf)
{
    /* Numbers fall towards the root, so the two stacks meet at the first node that they have in common. */
    path->scratch.count = 0;
    for (node_id node = leaf; node != (path->nodes.count ? VEC_LAST(path->nodes) : ROOT);) {
        if (path->nodes.count && VEC_LAST(path->nodes) > node) {
            path->nodes.count--;
        } else {
            VEC_NEXT(path->scratch) = node;
            node = tree->nodes.items[node].parent;
        }
    }
    path->shared = path->nodes.count;
    while (path->scratch.count)
        VEC_NEXT(path->nodes) = path->scratch.items[--path->scratch.count];
}

void tree_path_free(struct tree_path *path)
{
    free(path->nodes.items);
    free(path->scratch.items);
}
