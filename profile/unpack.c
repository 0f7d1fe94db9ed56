/* Reads the packed form, except for the samples, which unpack_samples.c reads. The data may be damaged, so its counts
 * never size an allocation: memory grows only as bytes are read. */
#include "profile/packed_sections.h"

typedef VEC(name_id) name_list;

struct tree_reader {
    struct unpacker unpacker;
    uint64_t metric_count, side_count, name_count, frame_count, node_count;
    struct cursor weights[MAX_PACKED_METRICS];
    bool has_samples;
    name_list frames;           /* by their numbers in the data */
    VEC(VEC(uint32_t)) callees; /* by frame number: the callees that it has had so far */
    VEC(struct level {
        uint64_t children_left;
        uint32_t frame;
        node_id node;
    })
    path;
};

static bool read_scale(struct unpacker *unpacker, size_t metric, struct cursor *cursor)
{
    uint64_t decimals = cursor_varint(cursor);
    unpacker->divisors[metric] = cursor_wide_varint(cursor);
    return unpacker->divisors[metric] && decimals <= MAX_DECIMALS &&
           tree_raise_decimals(unpacker->profile->tree, metric, (unsigned)decimals);
}

/* Version 1 has one metric, a frame for each name, and six sections without tags. */
static bool open_version_1(struct tree_reader *reader, struct cursor *cursor)
{
    struct cursor *sections = reader->unpacker.sections;
    reader->metric_count = 1;
    reader->side_count = cursor_varint(cursor);
    bool ok = read_scale(&reader->unpacker, 0, cursor);
    reader->frame_count = reader->name_count = cursor_varint(cursor);
    reader->node_count = cursor_varint(cursor);
    for (size_t tag = SECTION_NAMES; tag <= SECTION_FILLS; tag++)
        sections[tag].rest = cursor_sized(cursor);
    reader->weights[0] = sections[SECTION_WEIGHTS];
    return ok;
}

static bool read_metric(struct tree_reader *reader, size_t number)
{
    struct unpacker *unpacker = &reader->unpacker;
    struct profile *profile = unpacker->profile;
    if (number)
        tree_add_metric(profile->tree);
    VEC_EXTEND(profile->metrics, number + 1);
    struct metric *metric = &profile->metrics.items[number];
    metric->name = unpack_text(unpacker, SECTION_METRICS);
    metric->unit = unpack_text(unpacker, SECTION_METRICS);
    bool ok = read_scale(unpacker, number, &unpacker->sections[SECTION_METRICS]);
    for (size_t side = reader->side_count; side--;)
        metric->samples[side] = cursor_varint(&unpacker->sections[SECTION_METRICS]);
    reader->weights[number].rest = cursor_sized(&unpacker->sections[SECTION_WEIGHTS]);
    return ok;
}

static bool open_version_2(struct tree_reader *reader, struct cursor *cursor)
{
    struct cursor *sections = reader->unpacker.sections, *sizes = &sections[SECTION_SIZES];
    while (cursor->rest.size) {
        uint64_t tag = cursor_varint(cursor);
        struct slice content = cursor_sized(cursor);
        if (tag < SECTION_COUNT)
            sections[tag].rest = content;
    }
    reader->has_samples = sections[SECTION_CLOCK].rest.size;
    reader->metric_count = cursor_varint(sizes);
    reader->side_count = cursor_varint(sizes);
    reader->name_count = cursor_varint(sizes);
    reader->frame_count = cursor_varint(sizes);
    reader->node_count = cursor_varint(sizes);
    bool ok = reader->metric_count && reader->metric_count <= MAX_PACKED_METRICS && reader->side_count <= SIDE_COUNT;
    for (size_t metric = 0; ok && metric < reader->metric_count; metric++)
        ok = read_metric(reader, metric);
    return ok;
}

/* Reads `count` texts into the list, after NO_NAME. Each is stored as the length of the start that it shares with the
 * one before, and then the rest. */
static bool read_texts(struct names *names, struct cursor *section, uint64_t count, name_list *list)
{
    struct buffer text = {0};
    size_t total_size = 0;
    VEC_NEXT(*list) = NO_NAME;
    while (list->count <= count && total_size <= MAX_UNPACKED_SIZE) {
        uint64_t shared = cursor_varint(section);
        struct slice rest = cursor_sized(section);
        if (section->overrun || shared > text.size)
            break;
        text.size = shared;
        buffer_add(&text, rest);
        total_size += text.size;
        VEC_NEXT(*list) = names_intern(names, buffer_slice(&text));
    }
    buffer_free(&text);
    return list->count > count;
}

static bool read_details(struct cursor *section, const name_list *texts, struct frame *frame)
{
    name_id *const parts[] = {&frame->function, &frame->module, &frame->file};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        uint64_t number = cursor_varint(section);
        if (number >= texts->count)
            return false;
        *parts[i] = texts->items[number];
    }
    frame->line = (uint32_t)cursor_varint(section);
    uint64_t kind = cursor_varint(section);
    frame->kind = kind < KIND_COUNT ? (uint32_t)kind : KIND_PLAIN; /* a later release may know more kinds */
    return !section->overrun;
}

static bool read_frames(struct tree_reader *reader)
{
    struct profile *profile = reader->unpacker.profile;
    struct cursor *sections = reader->unpacker.sections;
    if (!sections[SECTION_FRAMES].rest.size)
        return read_texts(profile->names, &sections[SECTION_NAMES], reader->name_count, &reader->frames);
    name_list names = {0}, texts = {0};
    bool ok = read_texts(profile->names, &sections[SECTION_NAMES], reader->name_count, &names) &&
              read_texts(profile->names, &sections[SECTION_TEXTS], cursor_varint(&sections[SECTION_TEXTS]), &texts);
    VEC_NEXT(reader->frames) = NO_NAME;
    for (size_t name = 0; ok && reader->frames.count <= reader->frame_count;) {
        name += cursor_varint(&sections[SECTION_FRAMES]) != 0;
        struct frame frame = {name < names.count ? names.items[name] : NO_NAME};
        ok = frame.name && read_details(&sections[SECTION_DETAILS], &texts, &frame);
        VEC_NEXT(reader->frames) = frames_intern(&profile->frames, frame);
    }
    free(names.items);
    free(texts.items);
    return ok;
}

static bool read_callee(struct tree_reader *reader, uint64_t slot, uint32_t *frame)
{
    __typeof__(reader->callees.items) list =
        &reader->callees.items[reader->path.count ? VEC_LAST(reader->path).frame : 0];
    if (!slot) {
        uint64_t number = cursor_varint(&reader->unpacker.sections[SECTION_CALLEES]);
        if (number >= reader->frames.count)
            return false;
        VEC_NEXT(*list) = (uint32_t)number;
        slot = list->count;
    }
    if (slot > list->count)
        return false;
    *frame = list->items[slot - 1];
    return true;
}

static bool read_weights(struct tree_reader *reader, node_id node)
{
    struct unpacker *unpacker = &reader->unpacker;
    struct tree *tree = unpacker->profile->tree;
    if (reader->has_samples)
        VEC_NEXT(unpacker->stacks) = node;
    for (size_t metric = 0; metric < reader->metric_count; metric++) {
        for (size_t side = reader->side_count; side--;) {
            size_t column = column_of(metric, side);
            weight_t weight = cursor_wide_varint(&reader->weights[metric]);
            if (reader->weights[metric].overrun ||
                __builtin_mul_overflow(weight, unpacker->divisors[metric], &weight) ||
                !tree_add(tree, node, column, tree_decimal_in(tree, column, weight)))
                return false;
        }
    }
    return true;
}

static bool read_node(struct tree_reader *reader)
{
    struct cursor *sections = reader->unpacker.sections;
    uint64_t step = cursor_varint(&sections[SECTION_STEPS]);
    enum shape shape = step % 4;
    struct level level = {shape == FORK ? cursor_varint(&sections[SECTION_FORKS]) + 2 : shape != LEAF};
    size_t depth = reader->path.count;
    if (sections[SECTION_STEPS].overrun || !read_callee(reader, step / 4, &level.frame))
        return false;
    /* Only the root, and a chart's gap, which is a leaf, have no frame. */
    bool is_valid = level.frame ? depth > 0 && depth <= MAX_DEPTH : depth == 0 || shape == LEAF;
    if (!is_valid)
        return false;
    if (depth) {
        struct level *parent = &VEC_LAST(reader->path);
        level.node = tree_append(reader->unpacker.profile->tree, parent->node, reader->frames.items[level.frame]);
        parent->children_left--;
    }
    VEC_NEXT(reader->path) = level;
    while (reader->path.count && !VEC_LAST(reader->path).children_left)
        reader->path.count--;
    return shape == LINK || read_weights(reader, level.node);
}

struct profile *packed_read(struct slice inflated, unsigned version)
{
    struct profile *profile = profile_new();
    struct cursor cursor = {inflated};
    struct tree_reader reader = {{profile}};
    bool ok = (version == 1 ? open_version_1 : open_version_2)(&reader, &cursor) && !cursor.overrun &&
              (reader.side_count == 1 || reader.side_count == 2) && reader.node_count && read_frames(&reader);
    profile->differential = reader.side_count == 2;
    VEC_EXTEND(reader.callees, reader.frames.count + 1);
    /* The root must be complete after the last node, and no sooner. */
    for (uint64_t left = reader.node_count; ok && left--;)
        ok = read_node(&reader) && (reader.path.count == 0) == (left == 0);
    ok = ok && (!reader.has_samples || unpack_samples(&reader.unpacker));
    for (size_t tag = 0; tag < SECTION_COUNT; tag++)
        ok &= !reader.unpacker.sections[tag].overrun;

    VEC_EACH(list, reader.callees)
        free(list->items);
    free(reader.callees.items);
    free(reader.frames.items);
    free(reader.path.items);
    free(reader.unpacker.stacks.items);
    if (ok)
        return profile;
    profile_free(profile);
    return NULL;
}
