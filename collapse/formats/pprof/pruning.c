#include "collapse/formats/pprof/pruning.h"

enum { KEPT = 1, DROPPED, MAX_PATTERN_SIZE = 8 << 10, MAX_GROUPS = 100 };

/* Whether a pattern from a file is safe to compile. Counted repeats, back references and repeats of repeats can stall
 * regcomp(). Real patterns are just lists of names. */
static bool is_safe_to_compile(struct slice pattern)
{
    size_t groups = 0;
    for (size_t at = 0; at < pattern.size; at++) {
        char c = pattern.data[at], next = slice_at(pattern, at + 1);
        groups += c == '(';
        if (!c || c == '{' || (c == '\\' && is_word(next)) || (is_one_of(c, "*+?") && is_one_of(next, "*+?")) ||
            (c == ')' && is_one_of(next, "*+")))
            return false;
        at += c == '\\';
    }
    return pattern.size <= MAX_PATTERN_SIZE && groups <= MAX_GROUPS;
}

static bool compile(regex_t *regex, struct sink *sink, struct slice pattern)
{
    buffer_set(&sink->text, SLICE("^("));
    for (struct slice before; slice_cut(pattern, "(?:", &before, &pattern); buffer_add_byte(&sink->text, '('))
        buffer_add(&sink->text, before);
    buffer_add(&sink->text, pattern);
    buffer_add_text(&sink->text, ")$");
    return is_safe_to_compile(buffer_slice(&sink->text)) &&
           regcomp(regex, buffer_string(&sink->text), REG_EXTENDED | REG_NOSUB) == 0;
}

void pruning_init(struct pruning *pruning, struct sink *sink, struct slice drop, struct slice keep)
{
    if (!drop.size)
        return;
    pruning->has_keep = keep.size && compile(&pruning->keep, sink, keep);
    pruning->has_drop = (!keep.size || pruning->has_keep) && compile(&pruning->drop, sink, drop);
    if (!pruning->has_drop)
        sink_note(sink, "its drop_frames or keep_frames is more than a simple pattern, so no frames were dropped");
}

/* The patterns are matched against a name up to its arguments. */
static struct slice simple_name(struct slice name)
{
    slice_take(&name, ".");
    for (struct slice rest = name; rest.size;) {
        if (slice_take(&rest, "(anonymous namespace)") || slice_take(&rest, "operator()"))
            continue;
        if (rest.data[0] == '(')
            return slice_between(name.data, rest.data);
        rest = slice_from(rest, 1);
    }
    return name;
}

static bool is_dropped(struct pruning *pruning, struct sink *sink, name_id name)
{
    if (!map_get(&pruning->verdicts, name)) {
        buffer_set(&sink->text, simple_name(sink_text(sink, name)));
        const char *text = buffer_string(&sink->text);
        bool drops = regexec(&pruning->drop, text, 0, NULL, 0) == 0 &&
                     !(pruning->has_keep && regexec(&pruning->keep, text, 0, NULL, 0) == 0);
        map_put(&pruning->verdicts, name, drops ? DROPPED : KEPT);
    }
    return map_get(&pruning->verdicts, name) == DROPPED;
}

void pruning_apply(struct pruning *pruning, struct sink *sink, size_t depth)
{
    if (!pruning->has_drop)
        return;
    /* Matching frames at the root are kept, since cutting there would leave no stack at all. */
    while (depth < sink->stack.count && is_dropped(pruning, sink, sink->stack.items[depth]))
        depth++;
    while (depth < sink->stack.count && !is_dropped(pruning, sink, sink->stack.items[depth]))
        depth++;
    sink_truncate(sink, depth);
}

void pruning_free(struct pruning *pruning)
{
    if (pruning->has_drop)
        regfree(&pruning->drop);
    if (pruning->has_keep)
        regfree(&pruning->keep);
    map_free(&pruning->verdicts);
}
