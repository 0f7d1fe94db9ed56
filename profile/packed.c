#include "profile/packed.h"

#include "core/cursor.h"
#include "core/deflate.h"
#include "core/map.h"

static weight_t common_divisor(const struct tree *tree)
{
    weight_t divisor = 0;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        VEC_EACH(self, tree->columns.items[side].self)
            if (divisor != 1 && *self != divisor)
                divisor = weight_gcd(*self, divisor);
    return divisor ? divisor : 1;
}

/* Gives the size of all the names when they are unpacked. */
static size_t write_names(const struct outline *outline, struct buffer *out)
{
    struct slice previous = SLICE("");
    size_t total_size = 0;
    for (size_t rank = 1; rank < outline->sorted.count; rank++) {
        struct slice name = profile_text(outline->profile, outline->sorted.items[rank]);
        size_t shared = slice_common_prefix(previous, name);
        buffer_add_varint(out, shared);
        buffer_add_varint(out, name.size - shared);
        buffer_add(out, slice_from(name, shared));
        previous = name;
        total_size += name.size;
    }
    return total_size;
}

/* Most weights fit 64 bits, where dividing is one instruction and not a call. */
static void write_weight(struct buffer *out, weight_t weight, weight_t divisor)
{
    buffer_add_varint(out, (weight | divisor) >> 64 ? weight / divisor : (uint64_t)weight / (uint64_t)divisor);
}

/* Gives the depth of the deepest stack. */
__attribute__((flatten)) static size_t write_nodes(const struct outline *outline, weight_t divisor,
                                                   struct buffer *sections)
{
    const struct tree *tree = outline->profile->tree;
    struct map slots = {0}; /* by caller and callee */
    uint32_t *callee_counts = NEW_ARRAY(uint32_t, outline->sorted.count);
    size_t depth = 0;
    for (struct walk walk = {.outline = outline}; walk_next(&walk);) {
        node_id node = walk.node;
        uint32_t caller = outline_rank(outline, tree->nodes.items[node].parent), callee = outline_rank(outline, node);
        if (callee) /* a chart's gap is no frame */
            depth = MAX(depth, walk.depth);
        uint64_t call = (uint64_t)caller << 32 | callee, slot = map_get(&slots, call);
        if (!slot) {
            map_put(&slots, call, ++callee_counts[caller]);
            buffer_add_varint(&sections[CALLEES], callee);
        }
        size_t children = outline_child_count(outline, node);
        enum shape shape = children > 1 ? FORK : !children ? LEAF : tree_has_self(tree, node) ? WEIGHTED_LINK : LINK;
        buffer_add_varint(&sections[STEPS], slot * 4 + shape);
        if (shape == LINK)
            continue;
        if (shape == FORK)
            buffer_add_varint(&sections[FORKS], children - 2);
        if (outline->profile->differential)
            write_weight(&sections[WEIGHTS], tree_self(tree, node, BEFORE), divisor);
        write_weight(&sections[WEIGHTS], tree_self(tree, node, AFTER), divisor);
    }
    free(callee_counts);
    map_free(&slots);
    return depth;
}

bool packed_write(const struct outline *outline, const uint32_t *fills, unsigned threads, struct buffer *out)
{
    const struct tree *tree = outline->profile->tree;
    weight_t divisor = common_divisor(tree);
    struct buffer header = {0}, sections[SECTION_COUNT] = {0};
    buffer_add_varint(&header, outline->profile->differential ? 2 : 1);
    buffer_add_varint(&header, tree_decimal(tree, 0).decimals);
    buffer_add_varint(&header, divisor);
    buffer_add_varint(&header, outline->sorted.count - 1);
    buffer_add_varint(&header, outline->node_count);
    size_t names_size = write_names(outline, &sections[NAMES]);
    size_t depth = write_nodes(outline, divisor, sections);
    for (size_t rank = 0; rank < outline->sorted.count; rank++)
        buffer_add_varint(&sections[FILLS], fills[rank]);

    /* The length of each section goes at the end of what comes before it. */
    size_t sizes[SECTION_COUNT];
    struct slice parts[1 + SECTION_COUNT];
    for (size_t i = 0; i < SECTION_COUNT; i++)
        sizes[i] = sections[i].size;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        buffer_add_varint(i ? &sections[i - 1] : &header, sizes[i]);
    size_t inflated_size = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = buffer_slice(i ? &sections[i - 1] : &header);
        inflated_size += parts[i].size;
    }
    bool fits = MAX(names_size, inflated_size) <= MAX_UNPACKED_SIZE && depth <= MAX_DEPTH;
    if (fits)
        deflate_parts(parts, COUNT_OF(parts), threads, out);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        buffer_free(&sections[i]);
    buffer_free(&header);
    return fits && out->size <= MAX_UNPACKED_SIZE;
}
