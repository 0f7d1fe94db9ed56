#include "core/cursor.h"
#include "profile/packed.h"

struct unpacker {
    const struct packed_visitor *visitor;
    struct cursor sections[SECTION_COUNT];
    uint64_t columns, decimals, name_count, node_count;
    weight_t divisor;
    VEC(name_id) names;
    VEC(VEC(uint32_t)) callees; /* by name */
    VEC(struct level {
        uint64_t children_left;
        uint32_t name;
    })
    path;
};

static bool read_names(struct unpacker *unpacker)
{
    struct cursor *section = &unpacker->sections[NAMES];
    struct buffer name = {0};
    size_t total_size = 0;
    VEC_NEXT(unpacker->names) = NO_NAME;
    while (unpacker->names.count <= unpacker->name_count && total_size <= MAX_UNPACKED_SIZE) {
        uint64_t shared = cursor_varint(section);
        struct slice rest = cursor_sized(section);
        if (section->overrun || shared > name.size)
            break;
        name.size = shared;
        buffer_add(&name, rest);
        total_size += name.size;
        VEC_NEXT(unpacker->names) = unpacker->visitor->name(unpacker->visitor->context, buffer_slice(&name));
    }
    buffer_free(&name);
    VEC_EXTEND(unpacker->callees, unpacker->names.count);
    return unpacker->names.count > unpacker->name_count;
}

static bool read_name(struct unpacker *unpacker, uint64_t slot, uint32_t *name)
{
    __typeof__(unpacker->callees.items) list =
        &unpacker->callees.items[unpacker->path.count ? VEC_LAST(unpacker->path).name : 0];
    if (!slot) {
        uint64_t number = cursor_varint(&unpacker->sections[CALLEES]);
        if (number > unpacker->name_count)
            return false;
        VEC_NEXT(*list) = (uint32_t)number;
        slot = list->count;
    }
    if (slot > list->count)
        return false;
    *name = list->items[slot - 1];
    return true;
}

static bool read_node(struct unpacker *unpacker)
{
    uint64_t step = cursor_varint(&unpacker->sections[STEPS]);
    enum shape shape = step % 4;
    struct level level = {shape == FORK ? cursor_varint(&unpacker->sections[FORKS]) + 2 : shape != LEAF};
    struct packed_node node = {.depth = unpacker->path.count, .has_before = unpacker->columns == 2};
    if (!read_name(unpacker, step / 4, &level.name) || (!level.name && node.depth && shape != LEAF))
        return false;
    node.name = unpacker->names.items[level.name];
    for (size_t column = unpacker->columns; shape != LINK && column--;) {
        node.self[column].decimals = (unsigned)unpacker->decimals;
        if (__builtin_mul_overflow(cursor_wide_varint(&unpacker->sections[WEIGHTS]), unpacker->divisor,
                                   &node.self[column].digits))
            return false;
    }
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (unpacker->sections[i].overrun)
            return false;
    if (unpacker->path.count)
        VEC_LAST(unpacker->path).children_left--;
    VEC_NEXT(unpacker->path) = level;
    while (unpacker->path.count && !VEC_LAST(unpacker->path).children_left)
        unpacker->path.count--;
    return unpacker->visitor->node(unpacker->visitor->context, &node);
}

bool packed_read(struct slice inflated, const struct packed_visitor *visitor)
{
    struct cursor cursor = {inflated};
    struct unpacker unpacker = {visitor};
    unpacker.columns = cursor_varint(&cursor);
    unpacker.decimals = cursor_varint(&cursor);
    unpacker.divisor = cursor_wide_varint(&cursor);
    unpacker.name_count = cursor_varint(&cursor);
    unpacker.node_count = cursor_varint(&cursor);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        unpacker.sections[i].rest = cursor_sized(&cursor);
    bool ok = !cursor.overrun && (unpacker.columns == 1 || unpacker.columns == 2) &&
              unpacker.decimals <= MAX_DECIMALS && read_names(&unpacker);
    for (uint64_t left = unpacker.node_count; ok && left--;)
        ok = read_node(&unpacker) && !unpacker.path.count == !left;
    VEC_EACH(list, unpacker.callees)
        free(list->items);
    free(unpacker.callees.items);
    free(unpacker.names.items);
    free(unpacker.path.items);
    return ok;
}
