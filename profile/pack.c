/* Writes the packed form, but for the samples. */
#include "core/deflate.h"
#include "profile/callees.h"
#include "profile/packed_sections.h"

static size_t side_count(const struct profile *profile)
{
    return profile->differential ? 2 : 1;
}

static void include_in_divisor(weight_t *divisor, weight_t weight)
{
    if (*divisor != 1 && weight != *divisor)
        *divisor = weight_gcd(weight, *divisor);
}

static void write_metrics(struct packer *packer)
{
    const struct profile *profile = packer->profile;
    for (size_t column = 0; column < profile->tree->columns.count; column++)
        VEC_EACH(self, profile->tree->columns.items[column].self)
            include_in_divisor(&packer->divisors[column / SIDE_COUNT], *self);
    VEC_EACH(sample, profile->log.samples)
        include_in_divisor(&packer->divisors[sample->column / SIDE_COUNT], sample->digits);

    struct buffer *out = &packer->sections[SECTION_METRICS];
    for (size_t number = 0; number < profile->metrics.count; number++) {
        const struct metric *metric = &profile->metrics.items[number];
        packer->divisors[number] = MAX(packer->divisors[number], 1);
        buffer_add_sized(out, profile_text(profile, metric->name));
        buffer_add_sized(out, profile_text(profile, metric->unit));
        buffer_add_varint(out, profile->tree->columns.items[column_of(number, AFTER)].decimals);
        buffer_add_varint(out, packer->divisors[number]);
        for (size_t side = side_count(profile); side--;)
            buffer_add_varint(out, metric->samples[side]);
    }
}

/* Writes sorted texts, each without the start that it shares with the one before. */
struct text_list {
    struct buffer *out;
    struct slice previous;
    size_t count, unpacked_size;
};

static void add_text(struct text_list *list, struct slice text)
{
    size_t shared = slice_common_prefix(list->previous, text);
    buffer_add_varint(list->out, shared);
    buffer_add_sized(list->out, slice_from(text, shared));
    list->previous = text;
    list->count++;
    list->unpacked_size += text.size;
}

name_id packed_new_name(const struct outline *outline, size_t rank)
{
    const struct frames *frames = &outline->profile->frames;
    if (!frames_have_details(frames))
        return outline->sorted.items[rank];
    name_id name = frames_get(frames, outline->sorted.items[rank]).name;
    return rank && name != frames_get(frames, outline->sorted.items[rank - 1]).name ? name : NO_NAME;
}

static struct text_list write_names(struct packer *packer, const uint32_t *fills)
{
    struct text_list names = {&packer->sections[SECTION_NAMES], SLICE("")};
    buffer_add_varint(&packer->sections[SECTION_FILLS], fills[NO_NAME]);
    for (size_t rank = 1; rank < packer->outline->sorted.count; rank++) {
        name_id name = packed_new_name(packer->outline, rank);
        if (frames_have_details(&packer->profile->frames))
            buffer_add_varint(&packer->sections[SECTION_FRAMES], name != NO_NAME);
        if (!name)
            continue;
        add_text(&names, profile_text(packer->profile, name));
        buffer_add_varint(&packer->sections[SECTION_FILLS], fills[name]);
    }
    return names;
}

/* Writes the functions, modules and files of the frames in use, and numbers them in `numbers`, by name_id. */
static struct text_list write_texts(struct packer *packer, uint32_t *numbers)
{
    const struct profile *profile = packer->profile;
    VEC_EACH(id, packer->outline->sorted) {
        struct frame frame = frames_get(&profile->frames, *id);
        numbers[frame.function] = numbers[frame.module] = numbers[frame.file] = 1;
    }
    numbers[NO_NAME] = 0;
    VEC(name_id) used = {0};
    for (name_id name = 1; name < names_count(profile->names); name++)
        if (numbers[name])
            VEC_NEXT(used) = name;
    if (used.count)
        names_sort(profile->names, used.items, used.count);
    struct text_list texts = {&packer->sections[SECTION_TEXTS], SLICE("")};
    buffer_add_varint(texts.out, used.count);
    VEC_EACH(name, used) {
        add_text(&texts, profile_text(profile, *name));
        numbers[*name] = (uint32_t)texts.count;
    }
    free(used.items);
    return texts;
}

static void write_source(struct packer *packer, const uint32_t *text_numbers)
{
    struct buffer *out = &packer->sections[SECTION_SOURCE];
    VEC_EACH(line, packer->profile->source) {
        buffer_add_varint(out, text_numbers[line->file]);
        buffer_add_varint(out, line->number);
        buffer_add_varint(out, line->is_newer);
        buffer_add_sized(out, profile_text(packer->profile, line->text));
    }
}

/* Gives the size of the texts when they are unpacked. */
static size_t write_details(struct packer *packer)
{
    const struct profile *profile = packer->profile;
    if (!frames_have_details(&profile->frames))
        return 0;
    uint32_t *numbers = NEW_ARRAY(uint32_t, names_count(profile->names));
    struct text_list texts = write_texts(packer, numbers);
    for (size_t rank = 1; rank < packer->outline->sorted.count; rank++) {
        struct frame frame = frames_get(&profile->frames, packer->outline->sorted.items[rank]);
        const uint32_t fields[] = {numbers[frame.function], numbers[frame.module], numbers[frame.file], frame.line,
                                   frame.kind};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            buffer_add_varint(&packer->sections[SECTION_DETAILS], fields[i]);
    }
    write_source(packer, numbers);
    free(numbers);
    return texts.unpacked_size;
}

/* Gives the depth of the deepest stack. */
__attribute__((flatten)) static size_t write_nodes(struct packer *packer)
{
    const struct outline *outline = packer->outline;
    const struct tree *tree = packer->profile->tree;
    struct buffer *sections = packer->sections, weights[MAX_PACKED_METRICS] = {0};
    struct callees callees = callees_new(outline->sorted.count);
    uint32_t stack_count = 0;
    size_t depth = 0, metric_count = packer->profile->metrics.count;
    for (struct walk walk = {.outline = outline}; walk_next(&walk);) {
        node_id node = walk.node;
        uint32_t caller = outline_rank(outline, tree->nodes.items[node].parent), callee = outline_rank(outline, node);
        if (callee) /* a chart's gap is no frame */
            depth = MAX(depth, walk.depth);
        uint64_t slot = callees_find_or_add(&callees, caller, callee);
        if (!slot)
            buffer_add_varint(&sections[SECTION_CALLEES], callee);
        size_t children = outline_child_count(outline, node);
        enum shape shape = children > 1 ? FORK : !children ? LEAF : tree_has_self(tree, node) ? WEIGHTED_LINK : LINK;
        buffer_add_varint(&sections[SECTION_STEPS], slot * 4 + shape);
        if (shape == LINK)
            continue;
        if (shape == FORK)
            buffer_add_varint(&sections[SECTION_FORKS], children - 2);
        if (packer->stacks)
            packer->stacks[tree->nodes.items[node].row] = stack_count++;
        for (size_t metric = 0; metric < metric_count; metric++)
            for (size_t side = side_count(packer->profile); side--;)
                buffer_add_varint(&weights[metric], stored_weight(tree_self(tree, node, column_of(metric, side)),
                                                                  packer->divisors[metric]));
    }
    callees_free(&callees);
    for (size_t metric = 0; metric < metric_count; metric++) {
        buffer_add_sized(&sections[SECTION_WEIGHTS], buffer_slice(&weights[metric]));
        buffer_free(&weights[metric]);
    }
    return depth;
}

/* Each section is deflated apart, since each has bytes of its own kind. Its tag and length go at the end of the part
 * before it, which saves copying it. */
static bool deflate_sections(struct buffer *sections, unsigned threads, struct buffer *out)
{
    struct buffer start = {0}, *previous = &start;
    struct slice parts[1 + SECTION_COUNT];
    size_t part_count = 0, inflated_size = 0;
    for (size_t tag = 0; tag < SECTION_COUNT; tag++) {
        if (!sections[tag].size)
            continue;
        buffer_add_varint(previous, tag);
        buffer_add_varint(previous, sections[tag].size);
        parts[part_count++] = buffer_slice(previous);
        previous = &sections[tag];
    }
    parts[part_count++] = buffer_slice(previous);
    for (size_t i = 0; i < part_count; i++)
        inflated_size += parts[i].size;
    if (inflated_size <= MAX_UNPACKED_SIZE)
        deflate_parts(parts, part_count, threads, out);
    buffer_free(&start);
    return MAX(inflated_size, out->size) <= MAX_UNPACKED_SIZE;
}

bool packed_write(const struct outline *outline, const uint32_t *fills, unsigned threads, struct buffer *out)
{
    const struct profile *profile = outline->profile;
    if (profile->metrics.count > MAX_PACKED_METRICS || profile->log.samples.count > MAX_PACKED_SAMPLES)
        return false;
    struct packer packer = {outline, profile};
    if (profile->log.samples.count)
        packer.stacks = NEW_ARRAY(uint32_t, (size_t)profile->tree->row_count + 1);
    write_metrics(&packer);
    struct text_list names = write_names(&packer, fills);
    size_t texts_size = write_details(&packer), depth = write_nodes(&packer);
    if (packer.stacks)
        pack_samples(&packer);
    const size_t sizes[] = {profile->metrics.count, side_count(profile), names.count, outline->sorted.count - 1,
                            outline->node_count};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        buffer_add_varint(&packer.sections[SECTION_SIZES], sizes[i]);

    bool fits = MAX(names.unpacked_size, texts_size) <= MAX_UNPACKED_SIZE && depth <= MAX_DEPTH &&
                deflate_sections(packer.sections, threads, out);
    for (size_t tag = 0; tag < SECTION_COUNT; tag++)
        buffer_free(&packer.sections[tag]);
    free(packer.stacks);
    return fits;
}
