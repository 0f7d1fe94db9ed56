#include "export/folded.h"

#include "core/log_prefix.h"
#include "core/output_turns.h"
#include "export/line_order.h"
#include "profile/chart.h"

#include <assert.h>

/* The text of a stack, with a semicolon after each name. */
struct stack_text {
    struct buffer text;
    VEC(size_t) ends; /* of each name, with its semicolon */
};

static void stack_text_free(struct stack_text *stack)
{
    buffer_free(&stack->text);
    free(stack->ends.items);
}

/* Whether a line that starts with this name would be read back as a comment, a shell prompt or a log's line. A blank
 * before it prevents that, and readers drop the blank. */
static bool needs_blank(struct slice root)
{
    return slice_starts(root, "# ") || slice_is(root, "#") || slice_starts(root, "$ ") || log_prefix_size(root);
}

/* Adds the stack that the path has just moved to. `stack` holds the text of the one before, whose start is reused. */
static void add_stack(const struct profile *profile, const struct tree_path *path, struct stack_text *stack,
                      struct buffer *out)
{
    for (size_t depth = path->shared; depth < path->nodes.count; depth++)
        __builtin_prefetch(profile_node_name(profile, path->nodes.items[depth]).data);
    assert(path->shared <= stack->ends.count);
    stack->ends.count = path->shared;
    stack->text.size = path->shared ? VEC_LAST(stack->ends) : 0;
    for (size_t depth = path->shared; depth < path->nodes.count; depth++) {
        struct slice name = profile_node_name(profile, path->nodes.items[depth]);
        if (!depth && needs_blank(name))
            buffer_add_byte(&stack->text, ' ');
        buffer_add(&stack->text, name);
        buffer_add_byte(&stack->text, ';');
        VEC_NEXT(stack->ends) = stack->text.size;
    }
    /* Readers drop one final semicolon. If the last name is empty, the semicolon must stay, or that frame is lost. */
    bool keeps_semicolon = !profile_node_name(profile, VEC_LAST(path->nodes)).size;
    buffer_add(out, slice_first(buffer_slice(&stack->text), stack->text.size - !keeps_semicolon));
}

static bool ends_in_number(struct slice name)
{
    struct decimal number;
    return decimal_parse(slice_drop_word(&name), &number) && name.size;
}

/* Returns what goes before a weight. If every leaf's name ends in a number, lines such as `f 1 20` would be read back
 * as a differential. A second blank prevents that. */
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

struct sorted_lines {
    const struct profile *profile;
    const char *separator;
    node_list nodes;
};

enum { LINES_PER_PIECE = 256, LINES_AHEAD = 6 };

static void write_piece(void *context, size_t index, struct output_piece *piece)
{
    const struct sorted_lines *lines = context;
    const struct tree *tree = lines->profile->tree;
    struct tree_path path = {0};
    struct stack_text stack = {0};
    size_t end = MIN((index + 1) * LINES_PER_PIECE, lines->nodes.count);
    for (size_t at = index * LINES_PER_PIECE; at < end && output_piece_drain(piece); at++) {
        const node_id *node = &lines->nodes.items[at];
        if (at + LINES_AHEAD < end) {
            /* Prefetch a later line's leaf, and the nodes just before it, which are usually its callers. */
            __builtin_prefetch(&tree->nodes.items[node[LINES_AHEAD]]);
            __builtin_prefetch(&tree->nodes.items[node[LINES_AHEAD] - MIN(node[LINES_AHEAD], 5)]);
            tree_prefetch_weight(tree, node[LINES_AHEAD / 2]);
        }
        tree_path_move(&path, tree, *node);
        add_stack(lines->profile, &path, &stack, &piece->text);
        add_weights(lines->profile, *node, lines->separator, &piece->text);
    }
    tree_path_free(&path);
    stack_text_free(&stack);
}

void folded_write(const struct profile *profile, struct output *output)
{
    struct sorted_lines lines = {profile, weight_separator(profile), line_order(profile, output_threads(output))};
    output_in_turns(output, write_piece, &lines, (lines.nodes.count + LINES_PER_PIECE - 1) / LINES_PER_PIECE);
    free(lines.nodes.items);
}

void folded_write_timeline(const struct profile *profile, struct output *output)
{
    const char *separator = weight_separator(profile);
    struct stack_text stack = {0};
    for (struct chart_walk walk = {profile}; chart_walk_next(&walk);) {
        add_stack(profile, &walk.path, &stack, &output->text);
        buffer_add_text(&output->text, separator);
        decimal_print(&output->text, tree_decimal(profile->tree, walk.weight));
        buffer_add_byte(&output->text, '\n');
        output_drain(output);
    }
    stack_text_free(&stack);
}
