/* Bytewise order is not tree order: `f.cold` comes between `f` and `f;g`. So a node makes two items, its own line
 * and the lines below it, which sort as its name and as its name with a semicolon. */
#include "export/folded.h"

#include "core/log_prefix.h"
#include "core/sort.h"
#include "profile/chart.h"
#include "profile/outline.h"

enum part { OWN_LINE, LINES_BELOW };

struct item {
    node_id node;
    enum part part;
    size_t prefix_size;
};

struct writer {
    const struct outline *outline;
    uint32_t (*places)[2]; /* by rank and part */
    VEC(struct item) pending;
    VEC(uint64_t) keys;
    struct buffer prefix;
};

static struct slice ranked_name(const struct outline *outline, size_t rank)
{
    return profile_text(outline->profile, outline->sorted.items[rank]);
}

static bool precedes_lines_below(struct slice name, struct slice other)
{
    return name.size > other.size && (unsigned char)name.data[other.size] < ';' &&
           slice_equal(slice_first(name, other.size), other);
}

static void place_names(struct writer *writer)
{
    const struct outline *outline = writer->outline;
    writer->places = alloc_zeroed(outline->sorted.count, sizeof *writer->places);
    VEC(size_t) open = {0};
    uint32_t place = 0;
    for (size_t rank = 1; rank < outline->sorted.count; rank++) {
        while (open.count && !precedes_lines_below(ranked_name(outline, rank), ranked_name(outline, VEC_LAST(open))))
            writer->places[open.items[--open.count]][LINES_BELOW] = place++;
        writer->places[rank][OWN_LINE] = place++;
        VEC_NEXT(open) = rank;
    }
    while (open.count)
        writer->places[open.items[--open.count]][LINES_BELOW] = place++;
    free(open.items);
}

static void schedule_children(struct writer *writer, node_id parent)
{
    const struct outline *outline = writer->outline;
    const node_id *children = outline_children(outline, parent);
    writer->keys.count = 0;
    for (size_t i = 0; i < outline_child_count(outline, parent); i++) {
        const uint32_t *places = writer->places[outline_rank(outline, children[i])];
        if (tree_has_self(outline->profile->tree, children[i]))
            VEC_NEXT(writer->keys) = (uint64_t)places[OWN_LINE] << 32 | i << 1 | OWN_LINE;
        if (outline_child_count(outline, children[i]))
            VEC_NEXT(writer->keys) = (uint64_t)places[LINES_BELOW] << 32 | i << 1 | LINES_BELOW;
    }
    sort_numbers(writer->keys.items, writer->keys.count);
    while (writer->keys.count) {
        uint32_t key = (uint32_t)writer->keys.items[--writer->keys.count];
        VEC_NEXT(writer->pending) = (struct item){children[key >> 1], key & 1, writer->prefix.size};
    }
}

/* A first blank, which readers drop, keeps a root from being taken for a comment, a prompt or a log's line. */
static void add_name(struct buffer *line, struct slice name, bool is_root)
{
    if (is_root &&
        (slice_starts(name, "# ") || slice_is(name, "#") || slice_starts(name, "$ ") || log_prefix_size(name)))
        buffer_add_byte(line, ' ');
    buffer_add(line, name);
}

/* Extends the prefix by the node, and on down for as long as there is only one way to go. */
static node_id descend(struct writer *writer, node_id node)
{
    const struct outline *outline = writer->outline;
    for (;;) {
        add_name(&writer->prefix, profile_node_name(outline->profile, node), !writer->prefix.size);
        buffer_add_byte(&writer->prefix, ';');
        node_id child = outline_children(outline, node)[0];
        if (outline_child_count(outline, node) > 1 || tree_has_self(outline->profile->tree, child))
            return node;
        node = child;
    }
}

static bool ends_in_number(struct slice name)
{
    struct decimal number;
    return decimal_parse(slice_drop_word(&name), &number) && name.size;
}

/* If every leaf's name ends in a number, the text would be read as a differential. A second blank says that it is not.
 */
static const char *weight_separator(const struct profile *profile)
{
    for (node_id node = 1; node < profile->tree->nodes.count; node++)
        if (tree_has_self(profile->tree, node) && !ends_in_number(profile_node_name(profile, node)))
            return " ";
    return profile->differential ? " " : "  ";
}

static void add_weights(const struct profile *profile, node_id node, const char *separator, struct buffer *out)
{
    if (profile->differential) {
        buffer_add_byte(out, ' ');
        decimal_print(out, tree_decimal(profile->tree, tree_self(profile->tree, node, BEFORE)));
    }
    buffer_add_text(out, separator);
    decimal_print(out, tree_decimal(profile->tree, tree_self(profile->tree, node, AFTER)));
    buffer_add_byte(out, '\n');
}

void folded_write(const struct profile *profile, struct output *output)
{
    struct outline *outline = outline_new(profile);
    struct writer writer = {.outline = outline};
    const char *separator = weight_separator(profile);
    place_names(&writer);
    schedule_children(&writer, ROOT);
    while (writer.pending.count && output_drain(output)) {
        struct item item = writer.pending.items[--writer.pending.count];
        writer.prefix.size = item.prefix_size;
        if (item.part == LINES_BELOW) {
            schedule_children(&writer, descend(&writer, item.node));
            continue;
        }
        buffer_add(&output->text, buffer_slice(&writer.prefix));
        add_name(&output->text, profile_node_name(profile, item.node), !writer.prefix.size);
        if (!profile_node_name(profile, item.node).size) /* readers drop one final semicolon */
            buffer_add_byte(&output->text, ';');
        add_weights(profile, item.node, separator, &output->text);
    }
    free(writer.places);
    free(writer.pending.items);
    free(writer.keys.items);
    buffer_free(&writer.prefix);
    outline_free(outline);
}

void folded_write_timeline(const struct profile *profile, struct output *output)
{
    const char *separator = weight_separator(profile);
    struct buffer stack = {0};
    VEC(size_t) ends = {0};
    for (struct chart_walk walk = {profile}; chart_walk_next(&walk);) {
        ends.count = MIN(ends.count, walk.shared);
        stack.size = ends.count ? VEC_LAST(ends) : 0;
        while (ends.count < walk.path.count) {
            add_name(&stack, profile_node_name(profile, walk.path.items[ends.count]), !ends.count);
            buffer_add_byte(&stack, ';');
            VEC_NEXT(ends) = stack.size;
        }
        buffer_add(&output->text,
                   slice_first(buffer_slice(&stack), stack.size - !slice_ends(buffer_slice(&stack), ";;")));
        buffer_add_text(&output->text, separator);
        decimal_print(&output->text, tree_decimal(profile->tree, walk.weight));
        buffer_add_byte(&output->text, '\n');
        output_drain(output);
    }
    buffer_free(&stack);
    free(ends.items);
}
