/* Writes the packed form, except for the samples, which pack_samples.c writes. */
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

/* Also finds each metric's divisor: the greatest common divisor of its weights, by which they are stored divided. */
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
        outline_prefetch_names(packer->outline, rank);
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

/* Writes the frames' details and any source text. Returns the size that the details' texts will have when unpacked. */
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

/* The nodes are written in rounds, so that other threads can deflate what the previous round wrote. One round writes
 * about as many bytes of SECTION_STEPS as the deflater takes at a time. */
enum { BATCH_NODES = 64, ROUND_BATCHES = 2600 };

struct node_writer {
    struct packer *packer;
    struct walk walk;
    bool is_done;
    struct callees callees;
    struct buffer weights[MAX_PACKED_METRICS];
    uint32_t stack_count;
    size_t depth; /* of the deepest stack */
};

struct visit {
    node_id node;
    uint32_t caller, callee; /* as ranks */
};

static void write_node(struct node_writer *writer, struct visit visit)
{
    struct packer *packer = writer->packer;
    const struct tree *tree = packer->profile->tree;
    node_id node = visit.node;
    uint64_t slot = callees_find_or_add(&writer->callees, visit.caller, visit.callee);
    if (!slot)
        buffer_add_varint(&packer->sections[SECTION_CALLEES], visit.callee);
    size_t children = outline_child_count(packer->outline, node);
    enum shape shape = children > 1 ? FORK : !children ? LEAF : tree_has_self(tree, node) ? WEIGHTED_LINK : LINK;
    buffer_add_varint(&packer->sections[SECTION_STEPS], slot * 4 + shape);
    if (shape == LINK)
        return;
    if (shape == FORK)
        buffer_add_varint(&packer->sections[SECTION_FORKS], children - 2);
    if (packer->stacks)
        packer->stacks[tree->nodes.items[node].row] = writer->stack_count++;
    for (size_t metric = 0; metric < packer->profile->metrics.count; metric++)
        for (size_t side = side_count(packer->profile); side--;)
            buffer_add_varint(&writer->weights[metric],
                              stored_weight(tree_self(tree, node, column_of(metric, side)), packer->divisors[metric]));
}

/* Collects a batch of nodes before writing any, so that their callers' lists are in the cache when they are read. */
static void write_batch(struct node_writer *writer)
{
    const struct outline *outline = writer->packer->outline;
    const struct node *nodes = outline->profile->tree->nodes.items;
    struct visit visits[BATCH_NODES];
    size_t count = 0;
    for (; count < BATCH_NODES && walk_next(&writer->walk); count++) {
        node_id node = writer->walk.node;
        visits[count] = (struct visit){node, outline_rank(outline, nodes[node].parent), outline_rank(outline, node)};
        callees_prefetch_caller(&writer->callees, visits[count].caller);
        if (visits[count].callee) /* a chart's gap is no frame */
            writer->depth = MAX(writer->depth, writer->walk.depth);
    }
    writer->is_done = count < BATCH_NODES;
    for (size_t i = 0; callees_are_many(&writer->callees) && i < count; i++)
        callees_prefetch_call(&writer->callees, visits[i].caller, visits[i].callee);
    for (size_t i = 0; i < count; i++)
        write_node(writer, visits[i]);
}

__attribute__((flatten)) static void write_round(void *context)
{
    struct node_writer *writer = context;
    for (size_t batch = 0; batch < ROUND_BATCHES && !writer->is_done; batch++)
        write_batch(writer);
}

/* Writes the shape and the weights of the tree. Returns the depth of the deepest stack. */
static size_t write_nodes(struct packer *packer, struct deflater *deflater)
{
    struct node_writer writer = {packer, {packer->outline}, .callees = callees_new(packer->outline->sorted.count)};
    while (!writer.is_done)
        deflater_run_beside(deflater, write_round, &writer);
    callees_free(&writer.callees);
    for (size_t metric = 0; metric < packer->profile->metrics.count; metric++) {
        buffer_add_sized(&packer->sections[SECTION_WEIGHTS], buffer_slice(&writer.weights[metric]));
        buffer_free(&writer.weights[metric]);
    }
    return writer.depth;
}

/* Each section is deflated separately, because each has its own kind of bytes. A section's start may be deflated before
 * its length is known, so its tag and length are appended to the part before it. Returns false if the result is too
 * large to read back. */
static bool deflate_sections(struct deflater *deflater, struct buffer *out)
{
    struct buffer *previous = &deflater->parts[0];
    for (size_t tag = 0; tag < SECTION_COUNT; tag++) {
        size_t size = deflater_part_size(deflater, 1 + tag);
        if (!size)
            continue;
        buffer_add_varint(previous, tag);
        buffer_add_varint(previous, size);
        previous = &deflater->parts[1 + tag];
    }
    size_t inflated_size = 0;
    for (size_t part = 0; part < deflater->count; part++)
        inflated_size += deflater_part_size(deflater, part);
    if (inflated_size <= MAX_UNPACKED_SIZE)
        deflater_finish(deflater, out);
    return MAX(inflated_size, out->size) <= MAX_UNPACKED_SIZE;
}

bool packed_write(const struct outline *outline, const uint32_t *fills, unsigned threads, struct buffer *out)
{
    const struct profile *profile = outline->profile;
    if (profile->metrics.count > MAX_PACKED_METRICS || profile->log.samples.count > MAX_PACKED_SAMPLES)
        return false;
    struct buffer parts[1 + SECTION_COUNT] = {0}; /* the first is for the first section's tag and length */
    struct deflater deflater = deflater_new(parts, COUNT_OF(parts), threads);
    static const enum section with_few_repeats[] = {SECTION_CALLEES, SECTION_FORKS, SECTION_WEIGHTS, SECTION_FILLS};
    for (size_t i = 0; i < COUNT_OF(with_few_repeats); i++)
        deflater.starts[1 + with_few_repeats[i]].has_few_repeats = true;
    struct packer packer = {outline, profile, parts + 1};
    if (profile->log.samples.count)
        packer.stacks = NEW_ARRAY(uint32_t, (size_t)profile->tree->row_count + 1);
    write_metrics(&packer);
    struct text_list names = write_names(&packer, fills);
    size_t texts_size = write_details(&packer), depth = write_nodes(&packer, &deflater);
    if (packer.stacks)
        pack_samples(&packer);
    const size_t sizes[] = {profile->metrics.count, side_count(profile), names.count, outline->sorted.count - 1,
                            outline->node_count};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        buffer_add_varint(&packer.sections[SECTION_SIZES], sizes[i]);

    bool fits = MAX(names.unpacked_size, texts_size) <= MAX_UNPACKED_SIZE && depth <= MAX_DEPTH &&
                deflate_sections(&deflater, out);
    deflater_free(&deflater);
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        buffer_free(&parts[part]);
    free(packer.stacks);
    return fits;
}
