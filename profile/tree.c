#include "profile/tree.h"

#include "core/hash.h"

struct tree *tree_new(void)
{
    struct tree *tree = NEW(struct tree);
    VEC_NEXT(tree->nodes) = (struct node){0};
    VEC_NEXT(tree->self[AFTER]) = 0;
    tree->limit = UINT64_MAX;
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
    free(tree->self[AFTER].items);
    free(tree->self[BEFORE].items);
    free(tree->branches);
    free(tree);
}

static inline bool is_child(const struct tree *tree, node_id node, node_id parent, name_id name)
{
    return tree->nodes.items[node].parent == parent && tree->nodes.items[node].name == name;
}

static inline size_t branch_hash(const struct tree *tree, node_id parent, name_id name)
{
    return hash_number((uint64_t)parent << 32 | name, tree->seed);
}

static inline node_id *find_branch(const struct tree *tree, node_id parent, name_id name)
{
    for (size_t at = branch_hash(tree, parent, name);; at++) {
        node_id *slot = &tree->branches[at & (tree->branch_slots - 1)];
        if (!*slot || is_child(tree, *slot, parent, name))
            return slot;
    }
}

/* A pass over the nodes reads memory in order, where moving the old slots would not. */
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
        size_t at = branch_hash(tree, node->parent, node->name);
        while (tree->branches[at & mask])
            at++;
        tree->branches[at & mask] = id;
    }
}

node_id tree_append(struct tree *tree, node_id parent, name_id name)
{
    if (tree->nodes.count == UINT32_MAX - 1)
        out_of_memory();
    VEC_NEXT(tree->nodes) = (struct node){parent, name, 0};
    return (node_id)tree->nodes.count - 1;
}

node_id tree_child(struct tree *tree, node_id parent, name_id name)
{
    if (parent + 1 == tree->nodes.count)
        return tree_append(tree, parent, name);
    if (is_child(tree, parent + 1, parent, name))
        return parent + 1;
    node_id *slot = find_branch(tree, parent, name);
    if (*slot)
        return *slot;
    node_id child = *slot = tree_append(tree, parent, name);
    if (++tree->branch_count * 2 > tree->branch_slots)
        grow_branches(tree);
    return child;
}

__attribute__((flatten)) void tree_descend(struct tree *tree, node_id parent, const name_id *names, size_t count,
                                           node_id *path)
{
    for (size_t i = 0; i < count; i++)
        path[i] = parent = tree_child(tree, parent, names[i]);
}

static bool raise_decimals(struct tree *tree, unsigned decimals)
{
    weight_t factor = weight_power_of_ten(decimals - tree->decimals), unused;
    if (__builtin_mul_overflow(MAX(tree->total[AFTER], tree->total[BEFORE]), factor, &unused))
        return false;
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        tree->total[column] *= factor;
        VEC_EACH(self, tree->self[column])
            *self *= factor;
    }
    if (__builtin_mul_overflow(tree->limit, factor, &tree->limit))
        tree->limit = ~(weight_t)0 - 1;
    tree->decimals = decimals;
    return true;
}

bool tree_add(struct tree *tree, node_id node, enum column column, struct decimal weight)
{
    weight_t amount = weight.digits, total;
    if (!amount)
        return true;
    if (weight.decimals > tree->decimals && !raise_decimals(tree, weight.decimals))
        return false;
    if (weight.decimals < tree->decimals &&
        __builtin_mul_overflow(amount, weight_power_of_ten(tree->decimals - weight.decimals), &amount))
        return false;
    if (__builtin_add_overflow(tree->total[column], amount, &total) || total > tree->limit)
        return false;
    tree->total[column] = total;
    uint32_t *row = &tree->nodes.items[node].row;
    if (!*row) {
        *row = (uint32_t)tree->self[AFTER].count;
        VEC_NEXT(tree->self[AFTER]) = 0;
    }
    if (column == BEFORE)
        VEC_EXTEND(tree->self[BEFORE], *row + 1);
    tree->self[column].items[*row] += amount;
    return true;
}

bool tree_add_self_of(struct tree *tree, node_id node, const struct tree *other, node_id other_node)
{
    return !tree_has_self(other, other_node) ||
           (tree_add(tree, node, AFTER, tree_decimal(other, tree_self(other, other_node, AFTER))) &&
            tree_add(tree, node, BEFORE, tree_decimal(other, tree_self(other, other_node, BEFORE))));
}
