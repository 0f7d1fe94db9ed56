#include "core/packed.h"

#include "core/cursor.h"
#include "core/map.h"

#define ZLIB_CONST
#include <zlib.h>

enum section { NAMES, STEPS, CALLEES, FORKS, WEIGHTS, FILLS, SECTION_COUNT };
enum shape { LEAF, LINK, WEIGHTED_LINK, FORK };

static weight_t common_divisor(const struct tree *tree)
{
    weight_t divisor = 0;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        VEC_EACH(self, tree->self[column])
            if (divisor != 1 && *self != divisor)
                divisor = weight_gcd(*self, divisor);
    return divisor ? divisor : 1;
}

static void write_names(const struct outline *outline, struct buffer *out)
{
    struct slice previous = SLICE("");
    for (size_t rank = 1; rank < outline->sorted.count; rank++) {
        struct slice name = profile_text(outline->profile, outline->sorted.items[rank]);
        size_t shared = slice_common_prefix(previous, name);
        buffer_add_varint(out, shared);
        buffer_add_varint(out, name.size - shared);
        buffer_add(out, slice_from(name, shared));
        previous = name;
    }
}

static void write_nodes(const struct outline *outline, weight_t divisor, struct buffer *sections)
{
    const struct tree *tree = outline->profile->tree;
    struct map slots = {0}; /* by caller and callee */
    uint32_t *callee_counts = NEW_ARRAY(uint32_t, outline->sorted.count);
    for (struct walk walk = {.outline = outline}; walk_next(&walk);) {
        if (walk.leaving)
            continue;
        node_id node = walk.node;
        uint32_t caller = outline_rank(outline, tree->nodes.items[node].parent), callee = outline_rank(outline, node);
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
            buffer_add_varint(&sections[WEIGHTS], tree_self(tree, node, BEFORE) / divisor);
        buffer_add_varint(&sections[WEIGHTS], tree_self(tree, node, AFTER) / divisor);
    }
    free(callee_counts);
    map_free(&slots);
}

static void deflate_into(z_stream *stream, struct slice data, int flush, struct buffer *out)
{
    enum { STEP = 64 << 10 };
    do {
        struct slice part = slice_first(data, STEP);
        data = slice_from(data, part.size);
        stream->next_in = (const Bytef *)part.data;
        stream->avail_in = (uInt)part.size;
        do {
            stream->next_out = (Bytef *)buffer_room(out, STEP);
            stream->avail_out = STEP;
            deflate(stream, data.size ? Z_NO_FLUSH : flush);
            out->size += STEP - stream->avail_out;
        } while (!stream->avail_out);
    } while (data.size);
}

void packed_write(const struct outline *outline, const uint32_t *fills, struct buffer *out)
{
    const struct tree *tree = outline->profile->tree;
    weight_t divisor = common_divisor(tree);
    struct buffer header = {0}, sections[SECTION_COUNT] = {0};
    buffer_add_varint(&header, outline->profile->differential ? 2 : 1);
    buffer_add_varint(&header, tree->decimals);
    buffer_add_varint(&header, divisor);
    buffer_add_varint(&header, outline->sorted.count - 1);
    buffer_add_varint(&header, outline->node_count);
    write_names(outline, &sections[NAMES]);
    write_nodes(outline, divisor, sections);
    for (size_t rank = 0; rank < outline->sorted.count; rank++)
        buffer_add_varint(&sections[FILLS], fills[rank]);

    z_stream stream = {0};
    if (deflateInit(&stream, 2) != Z_OK)
        out_of_memory();
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        buffer_add_varint(&header, sections[i].size);
        deflate_into(&stream, buffer_slice(&header), Z_NO_FLUSH, out);
        /* Each section gets a block, and so a Huffman code, of its own. */
        deflate_into(&stream, buffer_slice(&sections[i]), i + 1 < SECTION_COUNT ? Z_BLOCK : Z_FINISH, out);
        buffer_free(&sections[i]);
        header.size = 0;
    }
    deflateEnd(&stream);
    buffer_free(&header);
}
